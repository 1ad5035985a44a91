import { join } from 'node:path';
import { oldestFirst } from '../base/time';
import type { Scope } from '../base/vocabulary';
import { YAML_FORMAT } from '../storage/formats';
import { ScopedItems, type ScopeFolders } from '../storage/scoped-items';
import { StoredFile } from '../storage/stored-file';
import { IDENTITY_FILE_NAME, type IdentityFile, identityFileSchema } from './identity-file';
import { isEvidence, type Observation, observationSchema, slotOf, type StoredObservation } from './observation';
import { type History, historySchema } from './versions';

const MOST_PER_SESSION = 50;
const MOST_PER_SCOPE = 100;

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

export class IdentityStore {
  readonly observations: ScopedItems<StoredObservation>;
  /** The user's own guide and modes, which hold everywhere. */
  readonly own: StoredFile<IdentityFile>;
  readonly histories: Record<Scope, StoredFile<History>>;

  constructor(folders: ScopeFolders) {
    this.observations = new ScopedItems(folders, 'observations.json', observationSchema);
    const ownKind = { schema: identityFileSchema, empty: NO_IDENTITY.own, format: YAML_FORMAT };
    this.own = new StoredFile(join(folders.global, IDENTITY_FILE_NAME), ownKind);
    const history = (scope: Scope): StoredFile<History> =>
      new StoredFile(join(folders[scope], 'history.json'), { schema: historySchema, empty: EMPTY_HISTORY });
    this.histories = { global: history('global'), workspace: history('workspace') };
  }

  get paths(): string[] {
    return [...this.observations.paths, this.own.path, this.histories.global.path, this.histories.workspace.path];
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

  /** Gives the observations that were new and found room. */
  async add(scope: Scope, observations: readonly StoredObservation[]): Promise<StoredObservation[]> {
    let kept: StoredObservation[] = [];
    const added = await this.observations.add(scope, observations, (all) => (kept = withinCaps(all)));
    return added.filter((observation) => kept.includes(observation));
  }

  move(id: string, scope: Scope): Promise<void> {
    return this.observations.move(id, scope, withinCaps);
  }
}

/** Evicts the oldest inferred and superseded observations. A wish in force, or the last one withdrawn, always stays. */
export function withinCaps(observations: StoredObservation[]): StoredObservation[] {
  const newestFirst = observations.toReversed().sort((a, b) => oldestFirst(b, a));
  const decided = new Set<string>();
  const kept = new Set(
    newestFirst.filter((observation) => {
      if (observation.isPinned || observation.isSuggested) return true;
      const slot = `${isEvidence(observation)} ${slotOf(observation)}`;
      return observation.source === 'stated' && !decided.has(slot) && decided.add(slot);
    }),
  );
  const perSession = new Map<string, number>();
  for (const { session } of kept) perSession.set(session, (perSession.get(session) ?? 0) + 1);
  for (const observation of newestFirst) {
    const inSession = perSession.get(observation.session) ?? 0;
    if (kept.has(observation) || kept.size >= MOST_PER_SCOPE || inSession >= MOST_PER_SESSION) continue;
    kept.add(observation);
    perSession.set(observation.session, inSession + 1);
  }
  return observations.filter((observation) => kept.has(observation));
}
