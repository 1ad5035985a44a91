import { z } from 'zod';
import { derivedId } from '../../base/ids';
import { forgetRequest } from '../../learning/plain-commands';
import { inAnyCase } from '../../storage/letter-case';
import { validate } from '../../storage/validation';

/** Something that the user wrote elsewhere. It may still hold secrets. */
export interface Message {
  /** The same in every export that has the message. */
  id: string;
  text: string;
  atMs?: number;
}

export interface Chat {
  source: string;
  messages: Message[];
}

/** The user's own turns in one chat, or nothing if it is in no known format. `place` names it in an error. */
export function readChat(place: string, value: unknown): Chat | undefined {
  const keys = Object.keys(value ?? {}).map((key) => key.toLowerCase());
  const format = FORMATS.find(({ key }) => keys.includes(key));
  if (!format) return undefined;
  const messages: Message[] = [];
  for (const { id, atMs, text: written } of format.read(place, value)) {
    const text = written.replace(/\r\n?/g, '\n').trim();
    const request = forgetRequest(text);
    if (request && !request.subject) messages.pop();
    else if (text && !request) messages.push({ id: derivedId(format.source, id ?? text, `${atMs}`), text, atMs });
  }
  return { source: format.source, messages };
}

interface Written {
  id?: string | null;
  text: string;
  atMs?: number;
}

const FORMATS: { key: string; source: string; read: (place: string, value: unknown) => Written[] }[] = [
  { key: 'mapping', source: 'ChatGPT', read: (place, value) => fromChatGpt(validate(place, chatGptSchema, value)) },
  { key: 'chat_messages', source: 'Claude', read: (place, value) => fromClaude(validate(place, claudeSchema, value)) },
  { key: 'requests', source: 'VS Code', read: (place, value) => fromVsCode(validate(place, vsCodeSchema, value)) },
];

/** In seconds or milliseconds since 1970, or as text. As seconds, 1e11 is the year 5138; as milliseconds, 1973. */
const time = z
  .union([z.number(), z.string()])
  .transform((at) => (typeof at === 'string' ? Date.parse(at) : Math.round(at < 1e11 ? at * 1000 : at)))
  .pipe(z.number('it is not a date'))
  .nullish();
const words = z.string().nullish();
const flag = z.boolean().nullish();
const is = (value: string | null | undefined, word: string): boolean => value?.toLowerCase() === word;

const chatGptMessageSchema = z.object({
  id: words,
  author: z.object({ role: z.string() }),
  create_time: time,
  content: z.object({ content_type: words, parts: z.array(z.unknown()).nullish() }).nullish(),
  metadata: z.object({ is_visually_hidden_from_conversation: flag }).nullish(),
});
const transcriptionSchema = inAnyCase(z.object({ content_type: z.literal('audio_transcription'), text: z.string() }));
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
  let node = nodes.get(chat.current_node?.toLowerCase() ?? '');
  for (; node && !branch.has(node); node = nodes.get(node.parent?.toLowerCase() ?? '')) branch.add(node);
  return (branch.size > 0 ? [...branch].reverse() : [...nodes.values()]).flatMap(({ message }) => {
    if (!message || !is(message.author.role, 'user') || message.metadata?.is_visually_hidden_from_conversation)
      return [];
    const parts = (message.content?.parts ?? []).map((part) =>
      typeof part === 'string' ? part : (transcriptionSchema.safeParse(part).data?.text ?? ''),
    );
    return { id: message.id, text: parts.join('\n'), atMs: message.create_time ?? chat.create_time ?? undefined };
  });
}

const claudeSchema = inAnyCase(
  z.object({
    created_at: time,
    chat_messages: z.array(
      z.object({
        uuid: words,
        sender: z.string(),
        created_at: time,
        text: words,
        content: z.array(z.object({ type: words, text: words })).nullish(),
      }),
    ),
  }),
);

function fromClaude(chat: z.infer<typeof claudeSchema>): Written[] {
  return chat.chat_messages
    .filter(({ sender }) => is(sender, 'human'))
    .map(({ uuid, created_at, text, content }) => {
      const blocks = (content ?? []).flatMap((block) => (is(block.type, 'text') && block.text) || []);
      return { id: uuid, text: blocks.join('\n') || (text ?? ''), atMs: created_at ?? chat.created_at ?? undefined };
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
    // What was said to Sunwell has been learned already, or was incognito, or has been forgotten.
    const wasForSunwell = /^sunwell\b/i.test(agent?.id ?? '') || /^\s*@sunwell\b/i.test(text);
    if (wasForSunwell || confirmation || isSystemInitiated) return [];
    const atMs = timestamp ?? chat.creationDate ?? undefined;
    return { id: requestId, text: text.replace(/^\s*(?:@[\w.-]+\s+)?(?:\/[\w-]+(?:\s+|$))?/, ''), atMs };
  });
}
