import { endedAmong, endingOf, hasEnded } from '../facts/reach';
import type { Knowledge } from './knowledge';

/** Retires the rules whose last day is over. A view leaves them out even before that. */
export async function retireEnded(knowledge: Knowledge, now: Date): Promise<void> {
  if (endedAmong(await knowledge.facts.inForce(), now).length === 0) return;
  await knowledge.commit(({ facts }) =>
    facts.change((fact) => {
      if (fact.retired || fact.isSuggested || !hasEnded(fact, now)) return fact;
      return { ...fact, retired: { turn: endingOf(fact), at: new Date(`${fact.until}T23:59:59`).toISOString() } };
    }),
  );
}
