import type { Withheld } from '../archive/withholding';
import type { Fact } from '../facts/fact';
import type { Readable } from '../memory/memories';

const known = new WeakMap<object, Withheld>();

/** What the archive must not give back, since the user has replaced, reworded, ended or undone what it taught. */
export async function withheldBy(kinds: readonly Readable[], ended: readonly Fact[]): Promise<Withheld> {
  const mentions = ended.flatMap((fact) => fact.mentions);
  const each = await Promise.all(kinds.map(withheldByKind));
  return {
    quotesIn: (turn) => [
      ...each.flatMap((one) => one.quotesIn(turn)),
      ...mentions.filter((one) => one.turn === turn).map(({ quote }) => quote),
    ],
    isUndone: (id) => each.some((one) => one.isUndone(id)),
  };
}

async function withheldByKind(kind: Readable): Promise<Withheld> {
  const all = await kind.all();
  const cached = known.get(all);
  if (cached) return cached;
  const [inForce, erased] = [new Set(await kind.inForce()), await kind.erasedIds()];
  const quotes = new Map<string, string[]>();
  for (const item of all) {
    const isOver = (!inForce.has(item) && !item.isSuggested) || ('isEdited' in item && item.isEdited === true);
    const memory = isOver ? kind.describe(item) : undefined;
    for (const { turn, quote } of memory && memory.kind !== 'inferred' ? memory.sources : [])
      quotes.set(turn, [...(quotes.get(turn) ?? []), quote]);
  }
  const withheld: Withheld = { quotesIn: (turn) => quotes.get(turn) ?? [], isUndone: (id) => erased.has(id) };
  known.set(all, withheld);
  return withheld;
}
