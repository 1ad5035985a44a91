// A brief that was worked out earlier, so that the start of a chat need not load the store's code.
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Gift } from '../agents/given';
import { briefsFolder, DISPOSABLE } from '../storage/disposable';
import { areUnchanged, type Sources } from '../storage/reads';
import { keepNewest, readScratch, readScratchJson, removeScratch, shortHash, writeScratch } from '../storage/scratch';
import type { HookEvent } from './event';
import type { Flags } from './flags';

export interface Prepared {
  /** All that it rests on but files and time. */
  request: string;
  sources: Sources;
  madeMs: number;
  holdsUntilMs: number;
  /** The user's. */
  folders: Record<'global' | 'workspace', string>;
  text: string;
  gifts: Gift[];
}

const MOST_KEPT = 100;
/** They say where an agent's instruction files are, what a project is, and when a day ends. */
const VARIABLES = ['HOME', 'USERPROFILE', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME', 'TZ'];

export function requestOf({ agent, settings }: Flags, event: HookEvent): string {
  const variables = VARIABLES.map((name) => process.env[name]);
  // An address may hold a login, and no brief depends on it.
  const kept = { ...settings, host: undefined };
  return JSON.stringify([agent, agent ?? event.agent, realpathSync.native(event.cwd), kept, variables, __dirname]);
}

/** What the hook keeps for all users. It holds no text of theirs. */
export function hookFile(storage: string, name: string): string {
  return join(storage, 'hook', name + DISPOSABLE);
}

/** Nothing unless it is just what would be worked out now. */
export function readPrepared(storage: string, request: string): Prepared | undefined {
  const path = readScratch(hookFile(storage, shortHash(request)))?.toString();
  const nowMs = Date.now();
  const holds = ({ madeMs = NaN, holdsUntilMs = NaN, sources, ...rest }: Partial<Prepared>): boolean =>
    rest.request === request &&
    typeof rest.text === 'string' &&
    madeMs <= nowMs &&
    nowMs < holdsUntilMs &&
    sources !== undefined &&
    areUnchanged(sources);
  return path ? readScratchJson<Prepared>(path, holds) : undefined;
}

/** The text goes into `userFolder`, where forgetting and erasing find it. The store's top only says where that is. */
export function writePrepared(storage: string, userFolder: string, prepared: Prepared): void {
  const name = shortHash(prepared.request);
  const path = join(briefsFolder(userFolder), name + DISPOSABLE);
  if (!writeScratch(path, JSON.stringify(prepared))) return;
  // A forgetting may have swept the folder between the reading and this write.
  if (!areUnchanged(prepared.sources)) return removeScratch(path);
  const pointer = hookFile(storage, name);
  if (readScratch(pointer)?.toString() !== path) writeScratch(pointer, path);
  for (const file of [path, pointer]) keepNewest(dirname(file), MOST_KEPT);
}
