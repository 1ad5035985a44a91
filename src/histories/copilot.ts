import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { WINDOW_FILE } from '../base/agents';
import { NO_FOLDER } from '../project/workspaces';
import { readText } from '../storage/files';
import {
  CHANGED,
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

const requestSchema = z.object({
  requestId: z.string(),
  timestamp: timeSchema,
  message: z.object({ text: z.string() }),
  /** The label of a button that was pressed. */
  confirmation: z.string().nullish(),
  isSystemInitiated: z.boolean().nullish(),
});
const windowSchema = z.object({ folder: z.string().optional(), workspace: z.string().optional() });
const WITHOUT_A_FOLDER = 'emptyWindowChatSessions';
/** Where `noteWindow` says what the editor has not. */
const OWN_FOLDER = 'sunwell.sunwell';
const [WHOLE, SET, APPEND] = [0, 1, 2];

/** The Chat view of VS Code: a chat's state, and then the changes to it. */
export const COPILOT: Format = {
  agent: 'copilot',
  async find(home) {
    const windows = (await pathsIn(join(home, 'workspaceStorage'))).map((window) => join(window, 'chatSessions'));
    const paths = await pathsInEach([...windows, join(home, 'globalStorage', WITHOUT_A_FOLDER)], /\.jsonl?$/);
    return paths.map((path) => ({ path, format: COPILOT, folder: () => copilotFolderOf(path) }));
  },
  read(record) {
    const { kind, k: place, v: value, i: length } = record;
    // An older file is the state alone.
    if (Array.isArray(record.requests)) return state(record);
    if (kind === WHOLE && isObject(value)) return state(value);
    if (typeof kind !== 'number' || !Array.isArray(place)) return undefined;
    const [list, , field] = place as unknown[];
    if (list !== 'requests') return [];
    if (field === 'agent') return isSunwell(value) ? [FOREIGN] : [];
    if (field === 'response') return place.length === 3 ? response(value) : [];
    if (place.length === 2 && kind === SET) return request(value);
    if (place.length > 1) return [];
    const prompts = kind === APPEND ? length : 0;
    const cut: Entry[] = typeof prompts === 'number' ? [{ kind: 'rewind', prompts }] : [];
    return [...cut, ...(Array.isArray(value) ? value.flatMap(request) : [])];
  },
};

export async function copilotFolderOf(path: string): Promise<string | undefined> {
  if (basename(dirname(path)) === WITHOUT_A_FOLDER) return NO_FOLDER;
  const readIn = (folder: string): Promise<string | undefined> =>
    readText(join(dirname(dirname(path)), folder, WINDOW_FILE), 4096);
  try {
    const text = (await readIn('.')) ?? (await readIn(OWN_FOLDER));
    const { folder, workspace } = windowSchema.parse(JSON.parse(text ?? ''));
    return folder ?? workspace;
  } catch {
    return undefined;
  }
}

/** What was said to Sunwell has been learned already, or was incognito, or has been forgotten. */
export function isForSunwell(text: string, participant = ''): boolean {
  return /^sunwell\b/i.test(participant) || /^\s*@sunwell\b/i.test(text);
}

export function withoutAddress(text: string): string {
  return text.replace(/^\s*(?:@[\w.-]+\s+)?(?:\/[\w-]+(?:\s+|$))?/, '');
}

function isSunwell(agent: unknown): boolean {
  return isObject(agent) && typeof agent.id === 'string' && isForSunwell('', agent.id);
}

function state({ sessionId, requests }: Record<string, unknown>): Entry[] {
  if (!Array.isArray(requests)) return [CHANGED];
  return [{ kind: 'chat', chat: typeof sessionId === 'string' ? sessionId : undefined }, ...requests.flatMap(request)];
}

function request(value: unknown): Entry[] {
  const parsed = requestSchema.safeParse(value).data;
  if (!parsed || !isObject(value)) return [CHANGED];
  const { requestId, timestamp, message, confirmation, isSystemInitiated } = parsed;
  if (isSunwell(value.agent) || isForSunwell(message.text)) return [FOREIGN];
  const text = confirmation || isSystemInitiated ? '' : withoutAddress(message.text).trim();
  return [text ? { kind: 'typed', text, atMs: timestamp, id: requestId } : NOTICE, ...response(value.response)];
}

/** Prose has no `kind`. A file or a symbol that it names is a part of its own. */
function response(parts: unknown): Entry[] {
  const textOf = ({ kind, value, name }: Record<string, unknown>): string => {
    const text = kind === 'inlineReference' ? name : kind ? '\n' : value;
    return typeof text === 'string' ? text : '';
  };
  return Array.isArray(parts) ? replyOf(parts.filter(isObject).map(textOf).join('')) : [];
}
