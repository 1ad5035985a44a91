import { basename } from 'node:path';
import { messageOf, refusal } from '../base/problem';
import { count } from '../base/text';
import type { Uses } from '../knowledge/services';
import { type Chat, readChat } from './chat-formats';
import { planExport } from './import-export';
import { planTeamExport } from './import-instructions';
import { planMessages } from './import-messages';
import type { JsonFile } from './json-files';
import { streamJson } from './json-stream';
import { FORMATS, type Plan, type Watch } from './plan';
import { TEAM_FORMAT } from './sharing';

/** A list with this many entries that are no chats, and more of them than chats, is something else. */
const MOST_STRANGERS = 1000;

/** A broken chat costs only itself, and so does a broken part of a history. With nothing readable, it is refused. */
export async function planJson(
  services: Uses<'clock' | 'knowledge' | 'workspaces'>,
  files: readonly JsonFile[],
  watch: Required<Watch>,
): Promise<Plan> {
  const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  let read = 0;
  function onRead(bytes: number): void {
    watch.signal.throwIfAborted();
    watch.onProgress((read += bytes), total);
  }
  const chats: Chat[] = [];
  const flaws: string[] = [];
  const failures: unknown[] = [];
  for (const file of files) {
    try {
      const content = await contentOf(file, onRead);
      if (!Array.isArray(content))
        return (formatOf(content) === TEAM_FORMAT ? planTeamExport : planExport)(services, file.path, content);
      const part = files.length > 1 ? ` of ${basename(file.path)}` : '';
      for (const [index, chat] of content.entries()) {
        const place = `${index + 1}${part}`;
        if (!chat) flaws.push(`Entry ${place} is not a chat, and is left out.`);
        else if (chat.damage) flaws.push(`Chat ${place} is not valid, and is left out (${chat.damage}).`);
        else chats.push(chat);
        for (const flaw of chat?.flaws ?? []) flaws.push(`In chat ${place}, ${flaw}.`);
      }
    } catch (error) {
      watch.signal.throwIfAborted();
      failures.push(error);
    }
  }
  if (!chats[0]) throw failures[0];
  return planMessages(
    services,
    {
      title: `${count(chats.length, 'chat')} from ${chats[0].source}`,
      messages: chats.flatMap(({ messages }) => messages),
      flaws: [...failures.map((error) => `Left out ${messageOf(error)}`), ...flaws],
      savedMs: Math.max(...files.map(({ modifiedMs }) => modifiedMs)),
    },
    watch,
  );
}

/** A list holds chats, of which at least one must be readable. An object is an export of Sunwell's, or one chat. */
async function contentOf(
  file: JsonFile,
  onRead: (bytes: number) => void,
): Promise<(Chat | undefined)[] | Record<string, unknown>> {
  const unknown = (): Error =>
    refusal(`${file.path}: it is JSON, but not an export of Sunwell's or a chat history. ${FORMATS}`);
  const chats: (Chat | undefined)[] = [];
  const fields: [string, unknown][] = [];
  let strangers = 0;
  for await (const { key, value } of streamJson(file, onRead)) {
    if (typeof key === 'string') {
      fields.push([key, value]);
      continue;
    }
    chats.push(readChat(value));
    if (!chats.at(-1) && ++strangers > Math.max(MOST_STRANGERS, chats.length / 2)) throw unknown();
  }
  const whole = Object.fromEntries(fields);
  if (['sunwell-export', TEAM_FORMAT].includes(formatOf(whole))) return whole;
  if (chats.length === 0) chats.push(readChat(whole));
  if (chats.some((chat) => chat && !chat.damage)) return chats;
  const first = chats.findIndex(Boolean);
  if (first < 0) throw unknown();
  throw refusal(`${file.path}, chat ${first + 1}: it is not valid (${chats[first]?.damage}).`);
}

function formatOf(fields: Record<string, unknown>): string {
  const format = Object.entries(fields).find(([key]) => /^format$/i.test(key))?.[1];
  return typeof format === 'string' ? format.toLowerCase() : '';
}
