import { dirname, join } from 'node:path';
import { z } from 'zod';
import { readText } from '../storage/files';
import {
  CHANGED,
  contentSchema,
  type Entry,
  FOREIGN,
  type Format,
  isObject,
  NOTICE,
  pathsIn,
  pathsInEach,
  replyOf,
  timeSchema,
} from './format';

const userSchema = z.object({
  id: z.string(),
  timestamp: timeSchema,
  content: contentSchema,
  displayContent: contentSchema.nullish(),
});
/** What is left of one that is not closed is not the user's either. */
const ADDED = /<(hook_context|session_context)>[^]*?(?:<\/\1>|$)/g;
/** Older versions have no `displayContent`. */
const REFERENCED_FILES = /\n?--- Content from referenced files ---[^]*/;
/** The client's own nudges, which may carry the `displayContent` of the prompt before. */
const NUDGE = /^(?:Please continue\.$|System: )/;
const COMMAND = /^\/[\w:-]+(?:\s|$)/;

export const GEMINI: Format = {
  agent: 'gemini',
  async find(home) {
    const folders = (await pathsIn(join(home, 'tmp'))).map((project) => join(project, 'chats'));
    const paths = await pathsInEach(folders, /^session-.*\.jsonl?$/);
    return paths.map((path) => ({ path, format: GEMINI, folder: () => geminiFolderOf(path) }));
  },
  passesOver: (start) => start.startsWith('{"$set":'),
  read(record) {
    const { sessionId, kind, messages, $rewindTo } = record;
    if (typeof $rewindTo === 'string') return [{ kind: 'rewind', id: $rewindTo }];
    // These restate the chat as the model is to see it, and may lack what the user did type.
    if ('$set' in record || '$patch' in record) return [];
    if (typeof sessionId !== 'string' || 'type' in record || 'display' in record) return message(record);
    if (kind === 'subagent') return [FOREIGN];
    // An older file is one object, with all of its messages.
    const all = Array.isArray(messages) ? messages.filter(isObject).flatMap((one) => message(one) ?? []) : [];
    return [{ kind: 'chat', chat: sessionId }, ...all];
  },
};

export async function geminiFolderOf(path: string): Promise<string | undefined> {
  const text = await readText(join(dirname(dirname(path)), '.project_root'), 4096).catch(() => undefined);
  return text?.trim() || undefined;
}

function message(record: Record<string, unknown>): Entry[] | undefined {
  if (typeof record.id !== 'string' || typeof record.type !== 'string' || 'payload' in record) return undefined;
  const parts = [record.content].flat();
  if (record.type === 'gemini')
    return replyOf(parts.flatMap((part) => (isObject(part) ? (part.thought ? [] : part) : { text: part })));
  if (record.type !== 'user' || parts.some((part) => isObject(part) && 'functionResponse' in part)) return [];
  const line = userSchema.safeParse(record).data;
  if (!line) return [CHANGED];
  const sent = line.content.map((part) => part.text ?? '').join('');
  if (sent.includes('<state_snapshot>') && !line.displayContent) return [{ kind: 'compaction', atMs: line.timestamp }];
  if (NUDGE.test(sent)) return [NOTICE];
  const whole = (line.displayContent ?? line.content).map((part) => part.text ?? '').join('');
  const text = whole.replace(ADDED, '').replace(REFERENCED_FILES, '').trim();
  return [text && !COMMAND.test(text) ? { kind: 'typed', text, atMs: line.timestamp, id: line.id } : NOTICE];
}
