import { basename, join } from 'node:path';
import { z } from 'zod';
import { LIMITS } from '../base/limits';
import { type Problem, problemOf, refusal } from '../base/problem';
import { DAY, oldestFirst } from '../base/time';
import { listFolder, remove, stampOf } from '../storage/files';
import { Journal } from '../storage/journal';
import { removeAbandonedCopies, withLock } from '../storage/locks';
import { StoredFile } from '../storage/stored-file';
import {
  IMPORT_SESSION,
  isPending,
  recordSchema,
  replay,
  type Session,
  type SessionRecord,
  type Turn,
} from './session';

/** In the id itself, so that an incognito chat that is resumed after a reload still writes nothing. */
export const INCOGNITO_PREFIX = 'incognito-';

export function isIncognito(session: string): boolean {
  return session.startsWith(INCOGNITO_PREFIX);
}

/** Such logs have a folder of their own, so that no list of chats, search for pending turns or tidying meets them. */
export const IMPORTED_PREFIX = 'imported-';

const checkpointSchema = z.object({ version: z.literal(1), settledBeforeMs: z.number() });
/** File times can be this coarse. */
const TIME_SLACK_MS = 2500;
const MOST_OPEN_JOURNALS = 16;

/** The logs of one user's chats in one workspace. They are also the queue of what is still to be learned. */
export class SessionLogs {
  readonly folder: string;
  private readonly importsFolder: string;
  private readonly journals = new Map<string, Journal<SessionRecord>>();
  private readonly incognito = new Map<string, SessionRecord[]>();
  /** Logs last written before this time hold nothing pending, so that the search need not read them. */
  private readonly checkpoint: StoredFile<z.infer<typeof checkpointSchema>>;

  constructor(userFolder: string) {
    this.folder = join(userFolder, 'sessions');
    this.importsFolder = join(userFolder, 'imports');
    const empty = { version: 1, settledBeforeMs: 0 } as const;
    this.checkpoint = new StoredFile(join(userFolder, 'checkpoint.json'), { schema: checkpointSchema, empty });
  }

  async read(id: string): Promise<Session> {
    return replay(id, await this.records(id));
  }

  async records(id: string): Promise<readonly SessionRecord[]> {
    return isIncognito(id) ? (this.incognito.get(id) ?? []) : this.journal(id).read();
  }

  async append(id: string, ...records: SessionRecord[]): Promise<void> {
    if (isIncognito(id)) this.incognito.set(id, [...(this.incognito.get(id) ?? []), ...records]);
    else await this.journal(id).append(...records);
  }

  /** The ids of the stored chats, most recently written first. */
  async list(): Promise<string[]> {
    return (await this.files()).sort((a, b) => b.modifiedMs - a.modifiedMs).map(({ id }) => id);
  }

  /** When a chat was last written to, by the system's clock. */
  async lastWrittenMs(): Promise<number> {
    return (await this.files()).reduce((latest, { modifiedMs }) => Math.max(latest, modifiedMs), 0);
  }

  /** The ids of the logs of imported turns, which sort by the date of their first. */
  async imports(): Promise<string[]> {
    return (await logsIn(this.importsFolder)).filter((id) => id.startsWith(IMPORTED_PREFIX)).sort();
  }

  remove(id: string): Promise<void> {
    const { path } = this.journal(id);
    return withLock(path, () => remove(path));
  }

  /** The turns of this workspace's own chats still to be learned, oldest first. A log that cannot be read is a problem, and holds up no other. */
  async pending(): Promise<{ turns: Turn[]; problems: Problem[]; settledBeforeMs?: number }> {
    // File times follow the system's clock. If that was set back, the checkpoint would hide every new log.
    const systemTime = Date.now();
    const checkpoint = await this.checkpoint.read();
    const settledBeforeMs = checkpoint.settledBeforeMs > systemTime ? 0 : checkpoint.settledBeforeMs;
    const recent = (await this.files()).filter(({ modifiedMs }) => modifiedMs >= settledBeforeMs);
    const turns: Turn[] = [];
    const problems: Problem[] = [];
    for (const { id } of recent) {
      try {
        turns.push(...(await this.read(id)).turns.filter(isPending));
      } catch (error) {
        problems.push(problemOf(error));
      }
    }
    const lastWritten = recent.reduce((latest, { modifiedMs }) => Math.max(latest, modifiedMs), 0);
    const newest = Math.min(lastWritten, systemTime) - TIME_SLACK_MS;
    const isSettled = turns.length + problems.length === 0 && newest > settledBeforeMs;
    return { turns: turns.sort(oldestFirst), problems, settledBeforeMs: isSettled ? newest : undefined };
  }

  /** Moves the checkpoint on, and removes the logs that are past their time. */
  async tidy(now: Date): Promise<void> {
    const { settledBeforeMs } = await this.pending();
    if (settledBeforeMs) await this.checkpoint.update((checkpoint) => ({ ...checkpoint, settledBeforeMs }));
    const oldestKept = now.getTime() - LIMITS.logDays * DAY;
    for (const { id } of (await this.files()).filter(({ modifiedMs }) => modifiedMs < oldestKept)) {
      // A log that cannot be read is left untouched.
      const session = await this.read(id).catch(() => undefined);
      if (session?.turns.every(({ at }) => Date.parse(at) < oldestKept)) await remove(this.journal(id).path);
    }
  }

  /** Rewrites every chat's records, those of incognito chats in this window included. A log that fails spares no other. */
  async rewrite(change: (records: readonly SessionRecord[], id: string) => readonly SessionRecord[]): Promise<void> {
    for (const [id, records] of this.incognito) this.incognito.set(id, [...change(records, id)]);
    const failures: unknown[] = [];
    for (const id of [...(await logsIn(this.folder)), ...(await this.imports())]) {
      await this.journal(id)
        .rewrite((records) => change(records, id.startsWith(IMPORTED_PREFIX) ? IMPORT_SESSION : id))
        .catch((error: unknown) => failures.push(error));
    }
    await removeAbandonedCopies(this.importsFolder);
    if (failures.length > 0) throw failures[0];
  }

  private async files(): Promise<{ id: string; modifiedMs: number }[]> {
    return Promise.all(
      (await logsIn(this.folder)).map(async (id) => ({
        id,
        modifiedMs: (await stampOf(join(this.folder, `${id}.jsonl`)))?.modifiedMs ?? 0,
      })),
    );
  }

  private journal(id: string): Journal<SessionRecord> {
    if (!/^[\w-]{1,100}$/.test(id)) throw refusal('That is not the id of a chat.');
    const folder = id.startsWith(IMPORTED_PREFIX) ? this.importsFolder : this.folder;
    const journal = this.journals.get(id) ?? new Journal(join(folder, `${id}.jsonl`), recordSchema);
    this.journals.delete(id);
    this.journals.set(id, journal);
    const [leastRecent] = this.journals.keys();
    if (leastRecent && this.journals.size > MOST_OPEN_JOURNALS) this.journals.delete(leastRecent);
    return journal;
  }
}

async function logsIn(folder: string): Promise<string[]> {
  return (await listFolder(folder))
    .filter((name) => /^[\w-]+\.jsonl$/.test(name))
    .map((name) => basename(name, '.jsonl'));
}
