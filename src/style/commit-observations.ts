import { type Origin, type Outcome, RESTORED, retirement } from '../archive/session';
import { derivedId } from '../base/ids';
import { refusal } from '../base/problem';
import { isBefore, momentOf } from '../base/time';
import { SCOPES } from '../base/vocabulary';
import { type PairReader, retracted, sharesTerm } from '../facts/reconciliation';
import { heirsOf } from '../facts/successors';
import type { Readable } from '../memory/memories';
import {
  type FoundObservation,
  isEvidence,
  type Observation,
  slotOf,
  type StoredObservation,
  styleKey,
  traitKey,
  wishesOfRetiringTurn,
} from './observation';
import type { ObservationStore } from './observation-store';
import { isFreeText } from './wording';

export async function commitObservations(
  observations: ObservationStore,
  found: readonly FoundObservation[],
  origin: Origin,
): Promise<Outcome[]> {
  const known = await observations.all();
  // The same words said again and again are one way of typing, not more evidence.
  const isEcho = (observation: FoundObservation): boolean =>
    (observation.source === 'inferred' || !observation.isSure) &&
    known.some(
      (other) =>
        other.turn !== origin.id && styleKey(other) === styleKey(observation) && other.quote === observation.quote,
    );
  const outcomes: Outcome[] = [];
  for (const scope of SCOPES) {
    const stored = found
      .filter((observation) => observation.scope === scope && !isEcho(observation))
      .map(({ trait, value, mode, source, confidence, quote, isSure }): StoredObservation => ({
        id: derivedId(origin.id, trait, value, mode),
        turn: origin.id,
        session: origin.session,
        ...momentOf(origin),
        mode,
        trait,
        value,
        source,
        confidence,
        quote,
        isSuggested: isSure ? undefined : true,
      }));
    await observations.add(scope, stored);
    // Not only the new ones: an attempt before a crash may have stored some, and given no receipt.
    for (const { id } of stored) {
      const kept = await observations.find(id);
      if (kept) outcomes.push({ id, outcome: kept.isSuggested ? 'suggested' : 'saved' });
    }
  }
  return [...new Map(outcomes.map((outcome) => [outcome.id, outcome])).values()];
}

/** A trait's newer value wins by itself. Free wishes have no opposite value, so the tagger finds those that a statement ends. */
export async function endedWishes(
  observations: Readable<StoredObservation>,
  statements: readonly string[],
  origin: Origin,
  tagger: PairReader | undefined,
): Promise<Observation[]> {
  const wishes = (await observations.all()).filter(
    (observation) =>
      observation.source === 'stated' &&
      isEvidence(observation) &&
      isFreeText(observation) &&
      !observation.isPinned &&
      isBefore(observation, origin),
  );
  const ended = new Set<string>();
  for (const statement of statements) {
    const positions = await retracted(
      { gist: statement },
      wishes.map(({ value }) => value),
      tagger,
    );
    for (const [index, wish] of wishes.entries())
      if (positions.includes(index) && wish.value !== statement && sharesTerm(wish.value, statement))
        ended.add(traitKey(wish));
  }
  return wishes.filter((wish) => ended.has(traitKey(wish)));
}

/** States a withdrawn wish anew, and withdraws the free wishes that took its place. A trait's newer value wins by itself. */
export async function planWishRestoration(
  known: Readable<StoredObservation>,
  tagger: PairReader | undefined,
  wish: Observation,
  told: Origin,
): Promise<(draft: { observations: ObservationStore }) => Promise<Outcome[]>> {
  const origin = { ...told, session: RESTORED };
  const judged = isFreeText(wish) ? await endedWishes(known, [wish.value], origin, tagger) : [];
  return async ({ observations }) => {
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
    const saved = await commitObservations(observations, [{ ...current, source: 'stated', isSure: true }], origin);
    await observations.withdraw(rivals, origin.id);
    return [...saved, ...rivals.map(retirement)];
  };
}
