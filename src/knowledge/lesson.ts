import { type Origin, type Outcome, retirement } from '../archive/session';
import { planFacts } from '../facts/commit-facts';
import type { FoundFact, Retraction } from '../facts/found';
import { type Comparer, retractedFacts } from '../facts/place-facts';
import { commitGoals, type GoalFindings } from '../goals/commit-goals';
import type { Readable } from '../memory/memories';
import { commitObservations, endedWishes } from '../style/commit-observations';
import type { FoundObservation, StoredObservation } from '../style/observation';
import { isFreeText } from '../style/wording';
import type { Draft } from './knowledge';

/** What a message teaches, as a value. What is not sure becomes a suggestion. */
export interface Lesson {
  facts: FoundFact[];
  observations: FoundObservation[];
  retractions: Retraction[];
  aims?: GoalFindings;
}

/** The lesson as approve-first lets it in: all of it is only suggested, and nothing is retired. */
export function awaitingApproval({ facts, observations, aims }: Lesson): Lesson {
  return {
    facts: facts.map((fact) => ({ ...fact, isSure: false, isLikely: false, bareValue: undefined })),
    observations: observations.filter(({ source }) => source === 'stated').map((wish) => ({ ...wish, isSure: false })),
    retractions: [],
    aims: aims && { ...aims, approvesFirst: true },
  };
}

/** Does the slow comparing, and gives the quick writing, for `commit`. */
export async function planLesson(
  comparer: Comparer,
  wishes: Readable<StoredObservation>,
  { facts, observations, retractions, aims }: Lesson,
  turn: Origin,
): Promise<(draft: Draft) => Promise<Outcome[]>> {
  const commitFacts = await planFacts(comparer, facts, turn);
  const takenBack = await Promise.all(retractions.map((retraction) => retractedFacts(comparer, retraction, turn)));
  const retired = takenBack.flat().flatMap(({ id, isPinned }) => (isPinned ? [] : id));
  const statements = wishEndingsOf({ observations, retractions });
  const ended = (await endedWishes(wishes, statements, turn, comparer.tagger)).map(({ id }) => id);

  return async (draft) => {
    const outcomes = await commitObservations(draft.observations, observations, turn);
    outcomes.push(...(await commitFacts(draft, turn)).flat());
    await draft.facts.retire(retired, { turn: turn.id, at: turn.at });
    await draft.observations.withdraw(ended, turn.id);
    outcomes.push(...(await retiredBy(draft, turn.id)).map(retirement));
    if (aims) outcomes.push(...(await commitGoals(draft.goals, aims, turn)));
    return [...new Map(outcomes.map((outcome) => [outcome.id, outcome])).values()];
  };
}

/** What in a lesson may end a free wish. */
export function wishEndingsOf({ observations, retractions }: Pick<Lesson, 'observations' | 'retractions'>): string[] {
  const freeWishes = observations.filter((wish) => wish.isSure && wish.source === 'stated' && isFreeText(wish));
  return [
    ...freeWishes.map(({ value }) => value),
    ...retractions.filter(({ isFaint }) => !isFaint).map(({ gist }) => gist),
  ];
}

/** Read from the store, since what an attempt before a crash retired is no longer among the turn's neighbours. */
async function retiredBy({ facts, observations }: Draft, turn: string): Promise<string[]> {
  return [
    ...(await facts.all()).filter(({ retired }) => retired?.turn === turn),
    ...(await observations.all()).filter((wish) => wish.retiredBy === turn),
  ].map(({ id }) => id);
}
