import { RESTORED } from '../app/views/identity';
import type { Outcome } from '../archive/session';
import { refusal } from '../base/problem';
import { type Fact, isInForce, quoteOf } from '../facts/fact';
import { type Comparer, mentionOf, type Origin, placeFact } from '../facts/place-facts';
import { heirsOf, saidInRetiringTurn, successorsOf } from '../facts/successors';
import { commitObservations, endedWishes } from '../style/commit-observations';
import { isEvidence, type Observation, slotOf } from '../style/observation';
import { isFreeText } from '../style/wording';

/** Puts a retired fact back in force as the user's newest word, and retires what contradicts it. */
export async function restoreFact(comparer: Comparer, fact: Fact, origin: Origin): Promise<Outcome[]> {
  const { knowledge } = comparer;
  const { facts } = knowledge;
  const quote = quoteOf(fact);
  // Its quote may say something else, if it was edited.
  const said = { ...fact, quote: (!fact.isEdited && quote) || fact.text, isSure: true };
  const { replaces, mayReplace } = await placeFact(comparer, said, origin);
  return knowledge.exclusively(async () => {
    const all = await facts.items.all();
    const current = all.find(({ id }) => id === fact.id);
    if (!current?.retired) throw refusal('That is not retired, so there is nothing to restore.');
    const heirs = heirsOf(current, (older) => successorsOf(older, all), isInForce);
    const rivals = all
      .filter((other) => isInForce(other) && (heirs.includes(other) || replaces.some(({ id }) => id === other.id)))
      .map(({ id }) => id);
    // With no successor on record, one of these may be it. The inbox asks.
    const suspects =
      rivals.length > 0 ? [] : saidInRetiringTurn(current, all).filter(({ topic }) => topic === fact.topic);
    const doubted = [...new Set([...suspects, ...mayReplace].map(({ id }) => id))].filter((id) => !rivals.includes(id));
    const mention = mentionOf({ ...said, quote }, { ...origin, session: RESTORED });
    await facts.strengthen(fact.id, mention);
    await facts.items.changeOne(fact.id, (stored) => ({
      ...stored,
      retired: undefined,
      replaces: [...new Set([...(stored.replaces ?? []), ...rivals])],
      mayReplace: doubted.length > 0 ? doubted : undefined,
    }));
    await facts.retire(rivals, mention);
    return [{ id: fact.id, outcome: 'saved' }, ...rivals.map(retirement)];
  });
}

/** States a withdrawn wish anew, and withdraws the free wishes that took its place. A trait's newer value wins by itself. */
export async function restoreWish(
  { knowledge, tagger }: Comparer,
  wish: Observation,
  told: Origin,
): Promise<Outcome[]> {
  const { observations } = knowledge.identity;
  const origin = { ...told, session: RESTORED };
  const judged = isFreeText(wish) ? await endedWishes(knowledge, [wish.value], origin, tagger) : [];
  return knowledge.exclusively(async () => {
    const all = await observations.all();
    const current = all.find((other) => other.id === wish.id);
    if (!current?.retiredBy) throw refusal('That is not withdrawn, so there is nothing to restore.');
    const successors = (older: Observation): Observation[] => {
      const wishes = wishesOfRetiringTurn(older, all).filter(isFreeText);
      // Of several wishes in one message, only the tagger can tell which ended this one.
      return isFreeText(older) && wishes.length === 1 ? wishes : [];
    };
    const ended = [...heirsOf(current, successors, isEvidence), ...judged]
      .map(slotOf)
      .filter((slot) => slot !== slotOf(wish));
    const rivals = all.filter((other) => isEvidence(other) && ended.includes(slotOf(other))).map((other) => other.id);
    const saved = await commitObservations(knowledge, [{ ...current, source: 'stated', isSure: true }], origin);
    await observations.change((stored) => (rivals.includes(stored.id) ? { ...stored, retiredBy: origin.id } : stored));
    return [...saved, ...rivals.map(retirement)];
  });
}

export function wishesOfRetiringTurn({ retiredBy }: Observation, all: readonly Observation[]): Observation[] {
  return all.filter(({ turn, source, isSuggested }) => turn === retiredBy && source === 'stated' && !isSuggested);
}

function retirement(id: string): Outcome {
  return { id, outcome: 'retired' };
}
