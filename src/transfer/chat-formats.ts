import { z } from 'zod';
import { proposalIn } from '../archive/cutting';
import { derivedId } from '../base/ids';
import { oneLine, shorten } from '../base/text';
import { isForSunwell, withoutAddress } from '../histories/copilot';
import { forgetRequest } from '../learning/plain-commands';
import { inAnyCase } from '../storage/letter-case';

/** Something that the user wrote elsewhere. It may still hold secrets. */
export interface Message {
  /** The same in every export that has the message. */
  id: string;
  text: string;
  atMs?: number;
  /** The assistant that it was written to. */
  source: string;
  /** The same for all messages of one chat. */
  chat: string;
  /** The assistant's words that it accepts or corrects, and the id of the message which those answered. */
  proposal?: { text: string; answering: string };
}

export interface Chat {
  source: string;
  messages: Message[];
  /** Why something that may be the user's was not taken. One odd message should not keep out years of others. */
  flaws: string[];
  /** Why none of it could be read. */
  damage?: string;
}

/** The user's own turns in one chat, or nothing if it is in no known format. */
export function readChat(value: unknown): Chat | undefined {
  const keys = typeof value === 'object' ? Object.keys(value ?? {}).map((key) => key.toLowerCase()) : [];
  const format = FORMATS.find(({ key }) => keys.includes(key));
  if (!format) return undefined;
  const messages: Message[] = [];
  const flaws: string[] = [];
  const entries = format.read(value);
  if (typeof entries === 'string') return { source: format.source, messages, flaws, damage: entries };
  const { source } = format;
  let reply: { text: string; answering: string } | undefined;
  let last: Message | undefined;
  for (const entry of entries) {
    if ('reply' in entry) {
      if (last && entry.reply) reply = { text: entry.reply, answering: last.id };
      continue;
    }
    if ('flaw' in entry) {
      flaws.push(entry.flaw);
      continue;
    }
    const { id, atMs, text: written } = entry;
    const text = written.replace(/\r\n?/g, '\n').trim();
    const request = forgetRequest(text);
    if (request && !request.subject) messages.pop();
    const own = derivedId(source, id ?? text, `${atMs}`);
    const words = reply && proposalIn(reply.text, text);
    const proposal = reply && words ? { ...reply, text: words } : undefined;
    last = text && !request ? { id: own, text, atMs, source, chat: messages[0]?.chat ?? own, proposal } : undefined;
    if (last) messages.push(last);
    reply = undefined;
  }
  return { source: format.source, messages, flaws };
}

type Written = { id?: string | null; text: string; atMs?: number } | { reply: string } | { flaw: string };

const NO_TEXT = { flaw: 'a message of yours has no text that can be read' };

function unlessKnown(author: string, others: readonly string[]): Written[] {
  if (others.some((other) => is(author, other))) return [];
  return [{ flaw: `a message has the unknown author "${shorten(oneLine(author), 30)}"` }];
}

const FORMATS: { key: string; source: string; read: (value: unknown) => Written[] | string }[] = [
  { key: 'mapping', source: 'ChatGPT', read: (value) => checked(value, chatGptSchema, fromChatGpt) },
  { key: 'chat_messages', source: 'Claude', read: (value) => checked(value, claudeSchema, fromClaude) },
  { key: 'requests', source: 'VS Code', read: (value) => checked(value, vsCodeSchema, fromVsCode) },
];

/** What a chat holds, or else what is wrong with it. */
function checked<T>(value: unknown, schema: z.ZodType<T>, read: (chat: T) => Written[]): Written[] | string {
  const result = schema.safeParse(value);
  if (result.success) return read(result.data);
  const [issue] = result.error.issues;
  return shorten(oneLine(`${issue?.path.join('.')}: ${issue?.message}`), 200);
}

/** In seconds or milliseconds since 1970, or as text. As seconds, 1e11 is the year 5138; as milliseconds, 1973. */
const time = z
  .union([z.number(), z.string()])
  .transform((at) => (typeof at === 'string' ? Date.parse(at) : Math.round(at < 1e11 ? at * 1000 : at)))
  .pipe(z.number('it is not a date'))
  .nullish();
const words = z.string().nullish();
const flag = z.boolean().nullish();
const is = (value: string | null | undefined, word: string): boolean => value?.trim().toLowerCase() === word;

const chatGptMessageSchema = z.object({
  id: words,
  author: z.object({ role: z.string() }),
  create_time: time,
  content: z.object({ content_type: words, parts: z.array(z.unknown()).nullish() }).nullish(),
  metadata: z.object({ is_visually_hidden_from_conversation: flag }).nullish(),
});
/** Text, a transcription of speech, or something without words, such as an image. */
const partSchema = z.union([
  z.string(),
  inAnyCase(z.object({ content_type: z.literal('audio_transcription'), text: z.string() })).transform(
    ({ text }) => text,
  ),
  inAnyCase(z.object({ text: z.null().optional() })).transform(() => ''),
]);
const chatGptSchema = inAnyCase(
  z.object({
    create_time: time,
    current_node: words,
    is_do_not_remember: flag,
    mapping: z.record(z.string(), z.object({ parent: words, message: chatGptMessageSchema.nullish() })),
  }),
);

/** A chat is a tree, in which editing a message starts a branch. Only the branch that the user kept counts. */
function fromChatGpt(chat: z.infer<typeof chatGptSchema>): Written[] {
  if (chat.is_do_not_remember) return [];
  const nodes = new Map(Object.entries(chat.mapping).map(([id, node]) => [id.toLowerCase(), node]));
  const branch = new Set<(typeof chat.mapping)[string]>();
  const nodeOf = (id: string | null | undefined): (typeof chat.mapping)[string] | undefined =>
    nodes.get(id?.toLowerCase() ?? '');
  for (let node = nodeOf(chat.current_node); node && !branch.has(node); node = nodeOf(node.parent)) branch.add(node);
  const kept = branch.size > 0 ? [...branch].reverse() : [...nodes.values()];
  const written = kept.flatMap(({ message }) => (message ? fromChatGptMessage(message, chat.create_time) : []));
  if (chat.current_node && branch.size === 0)
    return [{ flaw: 'its last message is missing, so edited messages are taken too' }, ...written];
  const isCutOff = branch.size > 0 && branch.size < nodes.size && kept[0]?.parent;
  return isCutOff ? [{ flaw: 'the link to its earlier messages is broken' }, ...written] : written;
}

function fromChatGptMessage(message: z.infer<typeof chatGptMessageSchema>, chatMs?: number | null): Written[] {
  const { id, author, content, metadata } = message;
  if (is(author.role, 'assistant'))
    return [{ reply: content?.parts?.filter((part) => typeof part === 'string').join('\n') ?? '' }];
  if (!is(author.role, 'user')) return unlessKnown(author.role, ['system', 'tool']);
  if (metadata?.is_visually_hidden_from_conversation || is(content?.content_type, 'user_editable_context')) return [];
  const parts = content?.parts?.map((part) => partSchema.safeParse(part).data) ?? [undefined];
  const written = { id, text: parts.join('\n'), atMs: message.create_time ?? chatMs ?? undefined };
  return parts.includes(undefined) ? [NO_TEXT, written] : [written];
}

const claudeSchema = inAnyCase(
  z.object({
    created_at: time,
    current_leaf_message_uuid: words,
    chat_messages: z.array(
      z.object({
        uuid: words,
        parent_message_uuid: words,
        sender: z.string(),
        created_at: time,
        text: words,
        content: z.array(z.object({ type: words, text: words })).nullish(),
      }),
    ),
  }),
);

type ClaudeChat = z.infer<typeof claudeSchema>;

/**
 * An edit gives a message a sibling. The download does not say which branch was kept, so unless the file does, it is
 * the one that was written to last. Only the siblings of that branch go, so that a broken link costs nothing.
 */
function keptOfClaude({
  chat_messages: all,
  current_leaf_message_uuid: leaf,
}: ClaudeChat): ClaudeChat['chat_messages'] {
  const key = (id: string | null | undefined): string | undefined => id?.toLowerCase() ?? undefined;
  const byId = new Map(all.flatMap((message) => (message.uuid ? [[key(message.uuid), message] as const] : [])));
  // In older files no message names a parent.
  const hasLinks = all.some((message) => byId.has(key(message.parent_message_uuid)));
  const parentOf = ({ parent_message_uuid: parent }: (typeof all)[number]): string | undefined =>
    hasLinks && parent === null ? 'root' : key(parent);
  const newest = all.toSorted((a, b) => (a.created_at ?? 0) - (b.created_at ?? 0));
  const parents = new Set(all.map(parentOf));
  const branch = new Set<(typeof all)[number]>();
  let last = byId.get(key(leaf)) ?? newest.findLast(({ uuid }) => !uuid || !parents.has(key(uuid)));
  for (; last && !branch.has(last); last = byId.get(parentOf(last))) branch.add(last);

  const children = new Map<string | undefined, typeof all>();
  for (const message of all) {
    const siblings = children.get(parentOf(message)) ?? [];
    children.set(parentOf(message), siblings);
    if (parentOf(message) && !branch.has(message)) siblings.push(message);
  }
  const dropped = new Set([...branch].flatMap((message) => children.get(parentOf(message)) ?? []));
  for (const { uuid } of dropped) for (const child of children.get(key(uuid)) ?? []) dropped.add(child);
  return all.filter((message) => !dropped.has(message));
}

function fromClaude(chat: ClaudeChat): Written[] {
  return keptOfClaude(chat).flatMap(({ uuid, sender, created_at, text, content }): Written[] => {
    const blocks = (content ?? []).flatMap((block) => (is(block.type, 'text') && block.text) || []);
    const said = blocks.join('\n') || text;
    if (!is(sender, 'human')) return is(sender, 'assistant') ? [{ reply: said ?? '' }] : unlessKnown(sender, []);
    // With an empty text and no such block, it had only an attachment.
    const hasWords = content?.some((block) => block.text || (is(block.type, 'text') && block.text !== ''));
    if (!said && (hasWords || typeof said !== 'string')) return [NO_TEXT];
    return [{ id: uuid, text: said, atMs: created_at ?? chat.created_at ?? undefined }];
  });
}

const vsCodeSchema = inAnyCase(
  z.object({
    creationDate: time,
    requests: z.array(
      z.object({
        requestId: words,
        message: z.union([z.string(), z.object({ text: z.string() })]),
        timestamp: time,
        agent: z.object({ id: words }).nullish(),
        /** The label of a button that was pressed. */
        confirmation: words,
        isSystemInitiated: flag,
      }),
    ),
  }),
);

function fromVsCode(chat: z.infer<typeof vsCodeSchema>): Written[] {
  return chat.requests.flatMap(({ requestId, message, timestamp, agent, confirmation, isSystemInitiated }) => {
    const text = typeof message === 'string' ? message : message.text;
    if (isForSunwell(text, agent?.id ?? '') || confirmation || isSystemInitiated) return [];
    const atMs = timestamp ?? chat.creationDate ?? undefined;
    return { id: requestId, text: withoutAddress(text), atMs };
  });
}
