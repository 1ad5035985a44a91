import { basename, join } from 'node:path';
import { z } from 'zod';
import { dayOf } from '../base/time';
import {
  CHANGED,
  contentSchema,
  type Entry,
  type Format,
  type HistoryFile,
  isObject,
  NOTICE,
  pathsIn,
  pathsInEach,
  replyOf,
  timeSchema,
} from './format';

const originSchema = z.object({ kind: z.string() }).nullish();
const lineFields = {
  uuid: z.string().optional(),
  sessionId: z.string().optional(),
  timestamp: timeSchema,
  cwd: z.string().optional(),
};
const userSchema = z.object({ ...lineFields, origin: originSchema, message: z.object({ content: contentSchema }) });
const queuedSchema = z.object({
  ...lineFields,
  attachment: z.object({
    prompt: contentSchema,
    origin: originSchema,
    commandMode: z.string().optional(),
    isMeta: z.boolean().optional(),
  }),
});

/** What the client adds to a prompt, before or after the user's words, and what it knows to be pasted. */
const ADDED = /<(system-reminder|ide_\w+|pasted_content)\b[^>]{0,200}>[^]*?(?:<\/\1\b[^>]{0,200}>|$)/g;
const NOT_TYPED = /^(?:<(?:command-|local-command-|bash-|task-notification>)|\[Request interrupted)/;
/** Within a string a quotation mark is escaped, so these match only the structure. */
const TOOL_OUTPUT_OR_COPY =
  /"message":\{(?:(?!"content")[^{[])*"content":\[\{(?:"tool_use_id"|"type":"tool_result")|^\{"type":"(?:api-request[\w-]*|file-history-snapshot|queue-operation)"/;

/** A transcript: `projects/FOLDER/ID.jsonl`. Sub-agents have theirs a folder further down. */
export const CLAUDE_CODE: Format = {
  agent: 'claude-code',
  async find(home) {
    const paths = await pathsInEach(await pathsIn(join(home, 'projects')), /^(?!agent-).*\.jsonl$/);
    const kept = new Set(paths.map((path) => basename(path, '.jsonl')));
    const transcripts = paths.map((path): HistoryFile => ({ path, format: CLAUDE_CODE }));
    return [...transcripts, { path: join(home, 'history.jsonl'), format: promptList(kept), isShared: true }];
  },
  passesOver: (start) => TOOL_OUTPUT_OR_COPY.test(start),
  read(record) {
    const { type, message, attachment } = record;
    if (type === 'assistant' && isObject(message))
      return record.isSidechain || record.isApiErrorMessage ? [] : replyOf(message.content);
    const isQueued = type === 'attachment' && isObject(attachment) && attachment.type === 'queued_command';
    if (!isQueued && (type !== 'user' || !('message' in record || 'uuid' in record)))
      return typeof type === 'string' && ('sessionId' in record || 'leafUuid' in record) ? [] : undefined;
    if (record.isMeta || record.isCompactSummary || record.isSidechain) return [NOTICE];
    return isQueued ? queued(record) : user(record);
  },
};

function user(record: unknown): Entry[] {
  const line = userSchema.safeParse(record).data;
  if (!line) return [CHANGED];
  const { content } = line.message;
  return content.some(({ type }) => type === 'tool_result') ? [] : prompt(line, content, line.origin);
}

/** What was typed while the agent was at work. */
function queued(record: unknown): Entry[] {
  const line = queuedSchema.safeParse(record).data;
  if (!line) return [CHANGED];
  const { prompt: content, origin, commandMode = 'prompt', isMeta } = line.attachment;
  return isMeta || commandMode !== 'prompt' ? [NOTICE] : prompt(line, content, origin);
}

function prompt(
  { uuid, sessionId, timestamp, cwd }: z.infer<z.ZodObject<typeof lineFields>>,
  content: z.infer<typeof contentSchema>,
  origin: z.infer<typeof originSchema>,
): Entry[] {
  // A prompt that was given with `-p` has no origin.
  if (origin && origin.kind !== 'human') return [NOTICE];
  const text = content
    .map((block) => block.text?.replace(ADDED, '').trim() ?? '')
    .filter((part) => part && !NOT_TYPED.test(part))
    .join('\n');
  return [text ? { kind: 'typed', text, atMs: timestamp, id: uuid, chat: sessionId, folder: cwd } : NOTICE];
}

const listedSchema = z.object({
  display: z.string(),
  pastedContents: z.record(z.string(), z.object({ content: z.string().optional() })).optional(),
  timestamp: timeSchema,
  project: z.string().optional(),
  sessionId: z.string().optional(),
});
const PLACEHOLDER = /\[(?:Pasted text|\.\.\.Truncated text) #(\d+)[^\]\n]{0,30}\]/g;
const COMMAND = /^\s*(?:!|\/[\w:-]+(?:\s|$))/;

/**
 * `history.jsonl`: every prompt, without the replies. It outlives the transcripts, which go after 30 days, and is not
 * needed for the chats that still have one.
 */
export function promptList(withTranscripts: ReadonlySet<string> = new Set()): Format {
  return {
    agent: 'claude-code',
    find: () => Promise.resolve([]),
    read(record) {
      if (!('display' in record)) return undefined;
      const line = listedSchema.safeParse(record).data;
      if (!line) return [CHANGED];
      const { display, pastedContents, timestamp: atMs, project: folder, sessionId } = line;
      const chat = sessionId ?? `${folder} ${dayOf(new Date(atMs))}`;
      if (COMMAND.test(display) || withTranscripts.has(chat)) return [NOTICE];
      const text = display.replace(PLACEHOLDER, '');
      const sent = display.replace(PLACEHOLDER, (_, number: string) => pastedContents?.[number]?.content ?? '');
      return [{ kind: 'typed', text, sent: sent === text ? undefined : sent, atMs, chat, folder }];
    },
  };
}
