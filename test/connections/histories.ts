import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

function writeLines(path, records) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
}

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

/** A chat of one message, as Claude Code keeps it. */
export function claudeChat(home, cwd, content, days = 1) {
  const sessionId = randomUUID();
  const record = { type: 'user', uuid: randomUUID(), sessionId, timestamp: daysAgo(days), cwd, message: { content } };
  writeLines(join(home, '.claude/projects/any', `${sessionId}.jsonl`), [record]);
}

/** The same for Codex. */
export function codexChat(home, cwd, text, days = 1) {
  const [id, timestamp] = [randomUUID(), daysAgo(days)];
  const item = { type: 'UserMessage', content: [{ type: 'text', text }] };
  writeLines(join(home, '.codex/sessions/2026/01/01', `rollout-${id}.jsonl`), [
    { timestamp, type: 'session_meta', payload: { id, cwd } },
    { timestamp, type: 'event_msg', payload: { type: 'item_completed', item } },
  ]);
}
