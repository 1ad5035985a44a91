import { daysSince, oldestFirst } from '../base/time';
import type { Knowledge } from '../learning/knowledge';
import { isProposal, lastSaid } from '../memory/fact';

const SUGGESTION_DAYS = 14;
const MOST_SUGGESTIONS = 20;

/** Agents' proposals take none of the places of the user's own suggestions. */
export function expireProposals({ facts }: Knowledge, now: Date): Promise<void> {
  return facts.items.change((fact) =>
    isProposal(fact) && daysSince(lastSaid(fact), now) > SUGGESTION_DAYS ? undefined : fact,
  );
}

/** Suggestions are few, and expire. */
export async function expireSuggestions({ facts, identity, agenda }: Knowledge, now: Date): Promise<void> {
  const newestFirst = [
    ...(await facts.items.all())
      .filter((fact) => fact.isSuggested && !isProposal(fact))
      .map((fact) => ({ id: fact.id, at: lastSaid(fact) })),
    ...(await identity.observations.all()).filter(({ isSuggested }) => isSuggested),
    ...(await agenda.items.all()).filter(({ isSuggested }) => isSuggested).map(({ id, set }) => ({ id, at: set.at })),
  ].sort((a, b) => oldestFirst(b, a));
  const expired = new Set(
    newestFirst
      .filter(({ at }, index) => index >= MOST_SUGGESTIONS || daysSince(at, now) > SUGGESTION_DAYS)
      .map(({ id }) => id),
  );
  if (expired.size === 0) return;
  // The user may accept one in the meantime.
  await facts.items.change((fact) => (fact.isSuggested && expired.has(fact.id) ? undefined : fact));
  await identity.observations.change((wish) => (wish.isSuggested && expired.has(wish.id) ? undefined : wish));
  await agenda.items.change((goal) => (goal.isSuggested && expired.has(goal.id) ? undefined : goal));
}
