import { join } from 'node:path';
import type { Scope } from '../base/vocabulary';
import type { Readable } from '../memory/memories';
import { YAML_FORMAT } from '../storage/formats';
import type { ScopeFolders } from '../storage/scoped-items';
import { StoredFile } from '../storage/stored-file';
import { IDENTITY_FILE_NAME, type IdentityFile, identityFileSchema } from './identity-file';
import type { Observation, StoredObservation } from './observation';
import { type History, historySchema } from './versions';

/** Everything that the identity derives from. */
export interface IdentityData {
  observations: readonly Observation[];
  own: IdentityFile;
  histories: Record<Scope, History>;
}

export const EMPTY_HISTORY: History = { version: 1, versions: [], ratings: [] };
export const NO_IDENTITY: IdentityData = {
  observations: [],
  own: { version: 1 },
  histories: { global: EMPTY_HISTORY, workspace: EMPTY_HISTORY },
};

export function openOwnWords({ global }: ScopeFolders): StoredFile<IdentityFile> {
  const kind = { schema: identityFileSchema, empty: NO_IDENTITY.own, format: YAML_FORMAT };
  return new StoredFile(join(global, IDENTITY_FILE_NAME), kind);
}

export class IdentityStore {
  /** The user's own guide and modes, which hold everywhere. */
  readonly own: StoredFile<IdentityFile>;
  readonly histories: Record<Scope, StoredFile<History>>;

  constructor(
    folders: ScopeFolders,
    private readonly observations: Readable<StoredObservation>,
  ) {
    this.own = openOwnWords(folders);
    const history = (scope: Scope): StoredFile<History> =>
      new StoredFile(join(folders[scope], 'history.json'), { schema: historySchema, empty: EMPTY_HISTORY });
    this.histories = { global: history('global'), workspace: history('workspace') };
  }

  get paths(): string[] {
    return [this.own.path, this.histories.global.path, this.histories.workspace.path];
  }

  /** `onDamage` lets a reply go on with the files that can be read. */
  async read(onDamage?: (error: unknown) => void): Promise<IdentityData> {
    const or = <T>(reading: Promise<T>, empty: T): Promise<T> =>
      onDamage ? reading.catch((error: unknown) => (onDamage(error), empty)) : reading;
    const [observations, own, global, workspace] = await Promise.all([
      or(this.observations.all(), []),
      or(this.own.read(), NO_IDENTITY.own),
      or(this.histories.global.read(), EMPTY_HISTORY),
      or(this.histories.workspace.read(), EMPTY_HISTORY),
    ]);
    return { observations, own, histories: { global, workspace } };
  }
}
