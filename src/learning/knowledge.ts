import { join } from 'node:path';
import { IdentityStore } from '../identity/identity-store';
import { Agenda } from '../memory/agenda';
import { FactStore } from '../memory/fact-store';
import { Recall } from '../memory/recall';
import { SessionLogs } from '../memory/session-logs';
import { openTombstones, type Tombstones } from '../memory/tombstones';
import { PersonaStore } from '../persona/persona-store';
import { withLock } from '../storage/locks';
import type { ScopeFolders } from '../storage/scoped-items';
import type { StoredFile } from '../storage/stored-file';

/** All that is kept about one person, as seen from one workspace. */
export class Knowledge {
  readonly facts: FactStore;
  readonly recall: Recall;
  readonly identity: IdentityStore;
  readonly agenda: Agenda;
  readonly persona: PersonaStore;
  readonly sessions: SessionLogs;
  readonly tombstones: StoredFile<Tombstones>;

  constructor(readonly folders: ScopeFolders) {
    this.facts = new FactStore(folders);
    this.recall = new Recall(folders);
    this.identity = new IdentityStore(folders);
    this.agenda = new Agenda(folders);
    this.persona = new PersonaStore(folders);
    this.sessions = new SessionLogs(folders.workspace);
    this.tombstones = openTombstones(folders.global);
  }

  /** Goes up with each forgetting, in any window. Work that began before one must not bring its text back. */
  async forgettings(): Promise<number> {
    return (await this.tombstones.read()).count;
  }

  /** Keeps commits and forgetting apart in every window, so that what a commit has checked still stands when it writes. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return withLock(join(this.folders.global, 'commit'), work);
  }
}
