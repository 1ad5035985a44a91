import { count } from '../../base/text';
import type { ResultLine } from '../../protocol/events';
import type { Evidence } from '../../protocol/evidence';
import { exactMessages, VIA } from '../../protocol/evidence-text';
import { quoted } from '../../protocol/grounds';
import { heading, item, line } from '../../protocol/lines';
import { originOf, showChatCommand } from '../../protocol/passages';
import { type Invocation, type Outcome, say } from './command';

/** What the chat's last reply rested on. Outside a chat, that of the chat that was used last. */
export async function why({ person, session = person.chats.last?.session }: Invocation): Promise<Outcome> {
  const requests = await person.chats.evidenceOf(session);
  if (requests.length === 0) {
    return say(
      'There is no reply to explain. A prompt is held in memory only, until its window closes or something is forgotten.',
    );
  }
  const titleOf = (index: number): string[] =>
    requests.length > 1 ? [`Request ${index + 1} of ${requests.length}`] : [];
  const text = requests.flatMap((evidence, index) => [...titleOf(index), exactMessages(evidence)]).join('\n\n');
  return {
    lines: requests.flatMap((evidence, index) => [...titleOf(index).map(heading), ...explain(evidence)]),
    document: { name: 'sunwell-prompt.txt', language: 'plaintext', text, isForReading: true },
  };
}

function explain({ model, destination, routingReason, trace, recalled, passages }: Evidence): ResultLine[] {
  const tokens = (amount: number): string => count(amount, 'token');
  return [
    line(
      `${model} (${destination.isLocal ? 'local' : destination.id}) was sent about ${tokens(trace.total)}`,
      [`budget ${trace.budget}`, `window ${trace.window}`, routingReason].filter(Boolean).join(' · '),
    ),
    heading('Layers'),
    ...trace.layers.map(({ name, tokens: amount, trimmed }) =>
      item(`${name}: ${amount > 0 ? tokens(amount) : 'empty'}`, trimmed && `left out to fit: ${trimmed}`),
    ),
    ...(recalled.length > 0 ? [heading('Memories')] : []),
    ...recalled.map(({ text, via, ...grounds }) => item(text, [quoted(grounds), VIA[via]].filter(Boolean).join(' · '))),
    ...(passages.length > 0 ? [heading('Passages')] : []),
    ...passages.map((passage) => item(passage.text, `${originOf(passage)} · ${showChatCommand(passage.chat)}`)),
  ];
}
