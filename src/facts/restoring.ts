import { type Origin, type Outcome, RESTORED, retirement } from '../archive/session';
import { refusal } from '../base/problem';
import { type Fact, groundsOf, isInForce } from '../facts/fact';
import { type Comparer, mentionOf, placeFact } from '../facts/place-facts';
import { heirsOf, saidInRetiringTurn, successorsOf } from '../facts/successors';
import type { FactDraft } from './commit-facts';
import { hasEnded } from './reach';
import { withoutEnd } from './rule-end';
import type { ReplacementQuestion } from './successors';

/** Puts a retired fact back in force as the user's newest word, and retires what contradicts it. */
export async function planRestoration(
  comparer: Comparer,
  fact: Fact,
  origin: Origin,
): Promise<(draft: FactDraft) => Promise<Outcome[]>> {
  const grounds = groundsOf(fact);
  const reopened = hasEnded(fact, new Date(origin.at))
    ? { text: withoutEnd(fact.text), until: undefined, isEdited: true }
    : {};
  const restored = { ...fact, ...reopened };
  // Its quote may say something else, if it was edited.
  const said = { ...restored, ...(restored.isEdited ? { quote: restored.text } : grounds), isSure: true };
  const { replaces, mayReplace } = await placeFact(comparer, said, origin);
  return async ({ facts }) => {
    const all = await facts.all();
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
    const mention = mentionOf({ ...said, ...grounds }, { ...origin, session: RESTORED });
    await facts.strengthen(fact.id, mention);
    await facts.changeOne(fact.id, (stored) => ({
      ...stored,
      ...reopened,
      retired: undefined,
      replaces: [...new Set([...(stored.replaces ?? []), ...rivals])],
      mayReplace: doubted.length > 0 ? doubted : undefined,
    }));
    await facts.retire(rivals, mention);
    return [{ id: fact.id, outcome: 'saved' }, ...rivals.map(retirement)];
  };
}

/** The user's answer to whether one fact replaces another. */
export async function settleReplacement(
  { facts }: FactDraft,
  { newer, older }: ReplacementQuestion,
  isReplaced: boolean,
  now: Date,
): Promise<void> {
  await facts.changeOne(newer.id, (stored) => {
    const doubted = stored.mayReplace?.filter((id) => id !== older.id);
    const replaces = isReplaced ? [...(stored.replaces ?? []), older.id] : stored.replaces;
    return { ...stored, replaces, mayReplace: doubted?.length ? doubted : undefined };
  });
  if (isReplaced) await facts.retire([older.id], { turn: newer.mentions[0].turn, at: now.toISOString() });
}
