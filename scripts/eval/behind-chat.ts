import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ChatMessage } from '../../src/base/chat';
import { behindChat } from '../../src/models/behind-chat';

/** Model-written. It is the same for every case, since a chat of its own would have each read the examples again. */
const CHAT: ChatMessage[] = [
  { role: 'system', content: readFileSync(join(__dirname, '../../src/character/default-soul.md'), 'utf8') },
  { role: 'user', content: 'My colleague Wren wrote our billing service in Go. Why would it leak goroutines?' },
  { role: 'assistant', content: 'Usually a goroutine waits on a channel that nobody closes. Pass it a context.' },
  { role: 'user', content: 'Show me how.' },
  {
    role: 'assistant',
    content: '```go\nselect {\ncase job := <-jobs:\n\trun(job)\ncase <-ctx.Done():\n\treturn\n}\n```',
  },
  { role: 'user', content: '' },
];

/** From here on, each question of learning follows a chat, as it does when one model has both jobs. */
export function askBehindChat(): void {
  const realFetch = globalThis.fetch;
  globalThis.fetch = (url, init) => {
    if (!String(url).endsWith('/api/chat')) return realFetch(url, init);
    const request = JSON.parse(init?.body as string) as { messages: ChatMessage[] };
    const { messages } = behindChat({ messages: CHAT }, request.messages);
    return realFetch(url, { ...init, body: JSON.stringify({ ...request, messages }) });
  };
}
