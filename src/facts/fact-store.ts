import { LIMITS } from '../base/limits';
import { refusal } from '../base/problem';
import { SCOPE_NAMES } from '../base/scope-names';
import { count, oneLine } from '../base/text';
import { latestOf, type Moment, oldestFirst } from '../base/time';
import type { Scope } from '../base/vocabulary';
import { ScopedItems, type ScopeFolders } from '../storage/scoped-items';
import { type Fact, factSchema, isInForce, lastMention, type Mention, type StoredFact } from './fact';

/** More repeats than this add no strength. */
const MOST_MENTIONS = 20;

export class FactStore {
  readonly items: ScopedItems<StoredFact>;
  private readonly inForceOf = new WeakMap<readonly Fact[], Fact[]>();
  private readonly latestIn = new WeakMap<readonly Fact[], Moment[]>();

  constructor(folders: ScopeFolders) {
    this.items = new ScopedItems(folders, 'facts.json', factSchema);
  }

  /** Gives the very same array for as long as nothing changes. */
  async inForce(): Promise<readonly Fact[]> {
    const all = await this.items.all();
    const facts = this.inForceOf.get(all) ?? all.filter(isInForce);
    this.inForceOf.set(all, facts);
    return facts;
  }

  /** When a fact was last said. Empty with no facts. */
  async lastMoment(): Promise<Moment[]> {
    const all = await this.items.all();
    const latest = this.latestIn.get(all) ?? (all[0] ? [latestOf(lastMention(all[0]), all.map(lastMention))] : []);
    this.latestIn.set(all, latest);
    return latest;
  }

  /** Gives the facts that were new. */
  add(scope: Scope, facts: readonly StoredFact[]): Promise<StoredFact[]> {
    return this.items.add(scope, facts, withinLimit(scope));
  }

  move(id: string, scope: Scope): Promise<void> {
    return this.items.move(id, scope, withinLimit(scope));
  }

  strengthen(id: string, mention: Mention): Promise<void> {
    return this.items.changeOne(id, (fact) => {
      if (fact.mentions.some(({ turn }) => turn === mention.turn)) return fact;
      const [first, ...later] = fact.mentions;
      return { ...fact, mentions: [first, ...[...later, mention].sort(oldestFirst).slice(1 - MOST_MENTIONS)] };
    });
  }

  retire(ids: readonly string[], { turn, at }: Pick<Mention, 'turn' | 'at'>): Promise<void> {
    return this.items.change((fact) =>
      ids.includes(fact.id) && !fact.retired ? { ...fact, retired: { turn, at } } : fact,
    );
  }

  /** Takes back what `turn` did to a fact: saving it, strengthening it or retiring it. */
  async undo(id: string, turn: string): Promise<void> {
    const fact = await this.items.find(id);
    // What it replaced stays retired if it has itself been replaced since.
    const revived = [id, ...(fact?.mentions[0].turn === turn && !fact.retired ? (fact.replaces ?? []) : [])];
    await this.items.change((stored) => {
      if (stored.retired?.turn === turn && revived.includes(stored.id)) return { ...stored, retired: undefined };
      if (stored.id !== id) return stored;
      const [first, ...later] = stored.mentions;
      return first.turn === turn
        ? undefined
        : { ...stored, mentions: [first, ...later.filter((mention) => mention.turn !== turn)] };
    });
  }
}

/** A fact's text as it is stored, or a refusal that names what is wrong with it. */
export function factText(text: string, limit: number = LIMITS.factCharacters): string {
  const line = oneLine(text);
  if (!line) throw refusal('There is no text to keep.');
  if (line.length > limit)
    throw refusal(`A fact can have ${count(limit, 'character')}, and this one has ${line.length}.`);
  return line;
}

function withinLimit(scope: Scope): (facts: StoredFact[]) => StoredFact[] {
  return (facts) => {
    if (facts.length <= LIMITS.factsPerScope) return facts;
    throw refusal(
      `Sunwell keeps at most ${count(LIMITS.factsPerScope, 'fact')} ${SCOPE_NAMES[scope]}. Forget some first.`,
    );
  };
}
