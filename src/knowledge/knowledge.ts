import { join } from 'node:path';
import { SessionLogs } from '../archive/session-logs';
import { type Moment, momentAfter } from '../base/time';
import { PersonaStore } from '../character/persona-store';
import { FactStore } from '../facts/fact-store';
import { Recall } from '../facts/recall';
import { Agenda } from '../goals/goal';
import { withLock } from '../storage/locks';
import type { ScopeFolders } from '../storage/scoped-items';
import type { StoredFile } from '../storage/stored-file';
import { IdentityStore } from '../style/identity-store';
import { openTombstones, type Tombstones } from './tombstones';

interface Stores {
  facts: FactStore;
  recall: Recall;
  identity: IdentityStore;
  agenda: Agenda;
  persona: PersonaStore;
}

/** All that is kept about one person, as seen from one workspace. */
export class Knowledge {
  readonly sessions: SessionLogs;
  readonly tombstones: StoredFile<Tombstones>;
  /** As of the last `followIsolation`. */
  isIsolated = false;
  private readonly shared: Stores;
  private readonly isolated: Stores;

  constructor(
    readonly folders: ScopeFolders,
    private readonly readIsolation = (): Promise<boolean> => Promise.resolve(false),
  ) {
    this.sessions = new SessionLogs(folders.workspace);
    this.tombstones = openTombstones(folders.global);
    this.shared = openStores(folders);
    this.isolated = openIsolatedStores(folders);
  }

  get facts(): FactStore {
    return this.stores.facts;
  }

  get recall(): Recall {
    return this.stores.recall;
  }

  get identity(): IdentityStore {
    return this.stores.identity;
  }

  get agenda(): Agenda {
    return this.stores.agenda;
  }

  get persona(): PersonaStore {
    return this.stores.persona;
  }

  /** The files that a view rests on, isolated or not. */
  get paths(): string[] {
    const pathsOf = ({ facts, identity, agenda, persona }: Stores): string[] =>
      [facts.items, identity, agenda.items, persona].flatMap(({ paths }) => paths);
    return [...new Set([this.shared, this.isolated].flatMap(pathsOf))];
  }

  /** Comes before each piece of work, so that a switch in any window holds from the next. */
  async followIsolation(): Promise<this> {
    this.isIsolated = await this.readIsolation();
    return this;
  }

  /** Goes up with each forgetting, in any window. Work that began before one must not bring its text back. */
  async forgettings(): Promise<number> {
    return (await this.tombstones.read()).count;
  }

  /** The moment for what is said now: after all that is kept or waits, whatever the clock says. */
  async moment(now: Date): Promise<Moment> {
    // A file that cannot be read is reported by whatever needs its content.
    const earlier = await Promise.all(
      [
        this.facts.lastMoment(),
        this.identity.observations.all(),
        this.agenda.items.all().then((goals) => goals.map(({ touched }) => touched)),
        this.sessions.pending().then(({ turns }) => turns),
      ].map((moments: Promise<readonly Moment[]>) => moments.catch(() => [])),
    );
    return momentAfter(earlier.flat(), now);
  }

  /** Keeps commits and forgetting apart in every window, so that what a commit has checked still stands when it writes. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return withLock(join(this.folders.global, 'commit'), work);
  }

  private get stores(): Stores {
    return this.isIsolated ? this.isolated : this.shared;
  }
}

/** While a workspace is isolated, a folder inside its own stands in for the global one. */
export function isolatedFolders({ workspace }: ScopeFolders): ScopeFolders {
  return { global: join(workspace, 'isolated'), workspace, isIsolated: true };
}

function openStores(folders: ScopeFolders): Stores {
  return {
    facts: new FactStore(folders),
    recall: new Recall(folders),
    identity: new IdentityStore(folders),
    agenda: new Agenda(folders),
    persona: new PersonaStore(folders),
  };
}

/** The persona keeps its one entity and audit trail, which hold no text, or the project's exemplars would not verify. */
function openIsolatedStores(folders: ScopeFolders): Stores {
  const stores = openStores(isolatedFolders(folders));
  const persona = new PersonaStore(folders);
  persona.libraries.global = stores.persona.libraries.global;
  return { ...stores, persona };
}
