import type { Outcome } from '../archive/session';
import { derivedId } from '../base/ids';
import { isBefore, momentOf } from '../base/time';
import { SCOPES } from '../base/vocabulary';
import type { Origin } from '../facts/place-facts';
import { type PairReader, retracted, sharesTerm } from '../facts/reconciliation';
import type { Knowledge } from '../knowledge/knowledge';
import type { FoundObservation } from '../learning/findings';
import { isEvidence, type Observation, type StoredObservation, styleKey, traitKey } from './observation';
import { isFreeText } from './wording';

export async function commitObservations(
  { identity }: Knowledge,
  found: readonly FoundObservation[],
  origin: Origin,
): Promise<Outcome[]> {
  const known = await identity.observations.all();
  // The same words said again and again are one habit of typing, not more evidence.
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
    await identity.add(scope, stored);
    // Not only the new ones: an attempt before a crash may have stored some, and given no receipt.
    for (const { id } of stored) {
      const kept = await identity.observations.find(id);
      if (kept) outcomes.push({ id, outcome: kept.isSuggested ? 'suggested' : 'saved' });
    }
  }
  return [...new Map(outcomes.map((outcome) => [outcome.id, outcome])).values()];
}

/** A trait's newer value wins by itself. Free wishes have no opposite value, so the tagger finds those that a statement ends. */
export async function endedWishes(
  { identity }: Knowledge,
  statements: readonly string[],
  origin: Origin,
  tagger: PairReader | undefined,
): Promise<Observation[]> {
  const wishes = (await identity.observations.all()).filter(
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
