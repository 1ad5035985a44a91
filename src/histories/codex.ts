import { join } from 'node:path';
import { z } from 'zod';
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

const metaSchema = z.object({
  id: z.string().optional(),
  cwd: z.string(),
  forked_from_id: z.string().nullish(),
  source: z.unknown().optional(),
});
const ROLLOUT = /^rollout-.*\.jsonl(?:\.zst)?$/;
/** An editor puts the open files and the selection ahead of it. */
const REQUEST = '## My request for Codex:';
const NOT_AN_EVENT = /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:response_item|compacted)"/;

/** Only events are read. The model's own items mix the user's words with AGENTS.md, shell output and hooks' context. */
export const CODEX: Format = {
  agent: 'codex',
  async find(home) {
    const years = await pathsIn(join(home, 'sessions'), /^\d+$/);
    const days = await pathsInEach(await pathsInEach(years));
    const paths = await pathsInEach([...days, join(home, 'archived_sessions')], ROLLOUT);
    return paths.map((path) => ({ path, format: CODEX }));
  },
  passesOver: (start) => NOT_AN_EVENT.test(start),
  read({ type, payload, timestamp }) {
    if (typeof type !== 'string' || !isObject(payload)) return undefined;
    if (type === 'session_meta') return start(payload);
    if (type !== 'event_msg') return [];
    const item = payload.type === 'item_completed' && isObject(payload.item) ? payload.item : payload;
    if (item.type === 'UserMessage') return prompt(item.content, timestamp);
    if (item.type === 'user_message') return item.kind && item.kind !== 'plain' ? [] : prompt(item.message, timestamp);
    if (item.type === 'AgentMessage') return replyOf(item.content);
    return item.type === 'agent_message' ? replyOf(item.message) : [];
  },
};

function start(payload: unknown): Entry[] {
  const meta = metaSchema.safeParse(payload).data;
  if (!meta) return [CHANGED];
  if (isObject(meta.source) && 'subagent' in meta.source) return [FOREIGN];
  return [{ kind: 'chat', chat: meta.id, folder: meta.cwd, forkOf: meta.forked_from_id ?? undefined }];
}

function prompt(content: unknown, timestamp: unknown): Entry[] {
  const [blocks, atMs] = [contentSchema.safeParse(content).data, timeSchema.safeParse(timestamp).data];
  if (!blocks || atMs === undefined) return [CHANGED];
  const whole = blocks.flatMap((block) => block.text ?? []).join('\n');
  const text = whole.split(REQUEST).at(-1)?.trim();
  return [text ? { kind: 'typed', text, atMs } : NOTICE];
}
