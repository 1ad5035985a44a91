import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Agent, AGENT_TITLES, AGENTS } from '../base/agents';
import { messageOf } from '../base/problem';
import { count } from '../base/text';
import type { Connection } from '../connections/connections';
import { type Bookmark, Bookmarks } from '../histories/bookmarks';
import type { HistoryFile } from '../histories/format';
import { FORMATS } from '../histories/formats';
import { Places } from '../histories/places';
import { describeFlaws, type FlawKind, type HistoryStatus, statusFile } from '../histories/status';
import { folderOfChat, type Reading, readTranscript } from '../histories/transcript';
import type { Knowledge } from '../knowledge/knowledge';
import type { Uses } from '../knowledge/services';
import { type FileStamp, remove, stampsOf } from '../storage/files';
import { tryLease } from '../storage/locks';
import { Intake, REPEATED, UNPLACED } from './history-intake';
import type { Watch } from './plan';
import { storeIntake, type Storing } from './store-intake';

export interface SyncOptions extends Watch {
  /** Does nothing, rather than wait, while another window or command is at it. */
  isOptional?: boolean;
}

export interface Synced {
  /** How many new messages are in the archive, and wait to be learned. */
  read: number;
  report: string[];
  /** Also set if only a status is new. */
  hasChanged?: boolean;
}

type Syncing = Storing & Uses<'log' | 'storage'>;

interface Found extends HistoryFile {
  stamp: FileStamp;
}

/** So much text is held in memory before it is written. */
const MOST_CHARACTERS = 4_000_000;
const LOOK_AGAIN_MS = 200;

/** Reads what is new in each connected agent's history. When it returns, that can be searched by keyword. */
export async function sync(services: Syncing, options: SyncOptions & Required<Watch>): Promise<Synced> {
  const { knowledge } = services;
  const connections = await knowledge.connections.read();
  const connected = AGENTS.flatMap((agent) => (connections[agent] ? { agent, connection: connections[agent] } : []));
  if (connected.length === 0) return { read: 0, report: ['No agent is connected. "sunwell connect" lists them.'] };
  if ((await knowledge.privacy.read()).isPaused)
    return { read: 0, report: ['Learning is paused, so nothing is read.'] };

  const runs = connected.map(({ agent, connection }) => new AgentRun(services, agent, connection, options.signal));
  const measure = async (): Promise<number> => sum(await Promise.all(runs.map((run) => run.survey())));
  // Most often nothing is new, and that takes no lock and writes nothing.
  await measure();
  const hasChanged = runs.some(({ hasWork }) => hasWork);
  if (hasChanged) {
    const release = await lease(services, options);
    if (!release) return { read: 0, report: ['Another window is reading the histories.'] };
    try {
      let done = 0;
      const total = await measure();
      for (const run of runs) await run.read((bytes) => options.onProgress(Math.min((done += bytes), total), total));
    } finally {
      await release();
    }
    const projects = new Map(runs.flatMap((run) => run.projects).map((one) => [one.folders.workspace, one]));
    for (const { archive } of projects.values()) await archive.index.follow(options.signal);
  }
  return { read: sum(runs.map(({ messages }) => messages)), report: runs.flatMap((run) => run.report()), hasChanged };
}

async function lease(
  { storage }: Uses<'storage'>,
  { isOptional, signal }: SyncOptions,
): Promise<(() => Promise<void>) | undefined> {
  for (;;) {
    const release = await tryLease(join(storage, 'reading-histories'));
    if (release || isOptional) return release;
    await setTimeout(LOOK_AGAIN_MS, undefined, { signal });
  }
}

/** One agent's part of a sync. */
class AgentRun {
  readonly projects: Knowledge[] = [];
  messages = 0;
  hasWork = false;
  private readonly chats = new Set<string | undefined>();
  private readonly left = new Map<string, number>();
  private readonly store: Bookmarks;
  private readonly places: Places;
  private bookmarks = new Map<string, Bookmark>();
  private changed: Found[] = [];

  constructor(
    private readonly services: Syncing,
    private readonly agent: Agent,
    private readonly connection: Connection,
    private readonly signal: AbortSignal,
  ) {
    this.store = new Bookmarks(services.knowledge.folders.global);
    this.places = new Places(connection.leftOut);
  }

  /** Finds the files that have changed, and gives how many bytes that leaves to read. */
  async survey(): Promise<number> {
    const { home, leftOut } = this.connection;
    const earlier = await this.store.read(this.agent, leftOut);
    const files = await FORMATS[this.agent]
      .find(home)
      .catch((): HistoryFile[] => [{ path: home, format: FORMATS[this.agent] }]);
    const paths = files.map(({ path }) => path);
    // One that cannot be looked at hides no other.
    const stamps = await stampsOf(paths).catch(async () =>
      (await Promise.all(paths.map((path) => stampsOf([path]).catch(() => [undefined])))).flat(),
    );
    const present = files.flatMap((file, index) => (stamps[index] ? { ...file, stamp: stamps[index] } : []));
    this.bookmarks = new Map(
      present.flatMap(({ path }) => (earlier.has(path) ? [[path, earlier.get(path) as Bookmark]] : [])),
    );
    this.changed = present.filter(({ path, stamp }) => earlier.get(path)?.stamp !== stamp.signature);
    const hasStatus = await this.status.read().then(
      ({ agents }) => this.agent in agents,
      () => false,
    );
    this.hasWork = this.changed.length > 0 || this.bookmarks.size < earlier.size || !hasStatus;
    return sum(this.changed.map((file) => this.unread(file)));
  }

  async read(onRead: (bytes: number) => void): Promise<void> {
    while (this.hasWork && (await this.isAllowed())) {
      if (await this.readSome(onRead)) this.hasWork = this.changed.length > 0;
      else await this.survey();
    }
  }

  report(): string[] {
    const what = `${count(this.messages, 'new message')} in ${count(this.chats.size, 'chat')}`;
    return [
      `${AGENT_TITLES[this.agent]}: ${this.messages > 0 ? `read ${what}` : 'nothing new'}.`,
      ...[...this.left].map(([reason, amount]) => `  ${reason}: ${amount.toLocaleString('en')}.`),
      ...this.flaws().map(({ message }) => `  ${message}`),
    ];
  }

  private get status(): ReturnType<typeof statusFile> {
    return statusFile(this.services.knowledge.folders.global);
  }

  private async isAllowed(): Promise<boolean> {
    const { connections, privacy } = this.services.knowledge;
    const isSame = JSON.stringify((await connections.read())[this.agent]) === JSON.stringify(this.connection);
    return isSame && !(await privacy.read()).isPaused;
  }

  /** Reads as much as memory may hold, and stores it. False if that has to be done again. */
  private async readSome(onRead: (bytes: number) => void): Promise<boolean> {
    const { services, agent, places, signal } = this;
    const basis = await services.knowledge.basis();
    const { count: forgettings } = await services.knowledge.tombstones.read();
    // The oldest first, so that a message is counted in its own chat and not in a fork of it.
    this.changed.sort((a, b) => b.stamp.modifiedMs - a.stamp.modifiedMs);
    let intake: Intake | undefined;
    for (let characters = 0; characters < MOST_CHARACTERS && this.changed.length > 0;) {
      const file = this.changed.at(-1) as Found;
      const [before, unread] = [this.bookmarks.get(file.path), this.unread(file)];
      const reading = await this.readFile(file, before);
      let after: Bookmark = { stamp: file.stamp.signature, flaws: Array.isArray(reading) ? reading : undefined };
      if (!Array.isArray(reading)) {
        const { said, cursor, hasMore } = reading;
        const earlier = reading.isResumed ? before : undefined;
        // The reply that comes next may repeat what has been forgotten.
        let thread = {
          hasSecrets: earlier?.hasSecrets,
          last: earlier?.forgettings === forgettings ? earlier.last : undefined,
        };
        const flaws = [...(earlier?.flaws ?? []), ...(Object.keys(reading.flaws) as FlawKind[])];
        if (said.length > 0) {
          intake ??= await Intake.open(services, { agent, places, isByHand: false });
          thread = { ...thread, ...(await intake.add(file, said, thread, signal)) };
          if (said.some(({ folder }) => !folder)) flaws.push('unplaced');
        }
        characters += sum(said.map(({ text }) => text.length));
        after = { stamp: hasMore ? '' : after.stamp, cursor, ...thread, forgettings, flaws: [...new Set(flaws)] };
      }
      this.bookmarks.set(file.path, after);
      if (after.stamp) this.changed.pop();
      onRead(Math.max(0, unread - (after.stamp ? 0 : this.unread(file))));
    }
    signal.throwIfAborted();
    if (!(await this.isAllowed())) return false;
    const taken = intake ?? { turns: new Map<string, never[]>(), gone: new Set<string>(), takenBack: [], ids: [] };
    const projects = await storeIntake(services, taken, basis, () => this.save(intake));
    if (!projects) return false;
    this.projects.push(...projects);
    for (const { imported } of intake?.all ?? []) this.chats.add(imported?.chat);
    this.messages += intake?.all.length ?? 0;
    for (const [reason, amount] of intake?.left ?? [])
      if (reason !== REPEATED && reason !== UNPLACED) this.left.set(reason, (this.left.get(reason) ?? 0) + amount);
    return true;
  }

  /** Or else why it is not read. Of a project that is left out, only as much is read as it takes to see that. */
  private async readFile(file: Found, bookmark: Bookmark | undefined): Promise<Reading | FlawKind[]> {
    const { signal } = this;
    if (file.path.endsWith('.zst')) return ['compressed'];
    try {
      // Reading a pipe would never end.
      if (!(await stat(file.path)).isFile()) return ['unreadable'];
      const mayBeLeftOut = this.connection.leftOut.length > 0 && !file.isShared && !bookmark?.cursor?.folder;
      const folder = mayBeLeftOut && (await folderOfChat(file, signal));
      if (folder && (await this.places.isLeftOut(folder))) return [];
      return await readTranscript(file, bookmark?.cursor, { signal, mostCharacters: MOST_CHARACTERS });
    } catch (error) {
      signal.throwIfAborted();
      this.services.log(`${file.path}: ${messageOf(error)}`);
      return ['unreadable'];
    }
  }

  private async save(intake: Intake | undefined): Promise<void> {
    await this.store.write(this.agent, this.connection.leftOut, this.bookmarks);
    const readAt = this.services.clock.now().toISOString();
    // It holds only counts, which are not worth a repair.
    await this.status.read().catch(() => remove(this.status.path));
    await this.status.update((file) => {
      const { chats = 0, messages = 0 } = file.agents[this.agent] ?? {};
      const added = { chats: chats + (intake?.newChats ?? 0), messages: messages + (intake?.all.length ?? 0) };
      return { ...file, agents: { ...file.agents, [this.agent]: { readAt, ...added, flaws: this.flaws() } } };
    });
  }

  private flaws(): HistoryStatus['flaws'] {
    return describeFlaws(
      this.agent,
      [...this.bookmarks].flatMap(([path, { flaws }]) => (flaws?.length ? [[path, flaws] as const] : [])),
    );
  }

  private unread({ path, stamp }: Found): number {
    const offset = this.bookmarks.get(path)?.cursor?.offset ?? 0;
    return offset <= stamp.bytes ? stamp.bytes - offset : stamp.bytes;
  }
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, one) => total + one, 0);
}
