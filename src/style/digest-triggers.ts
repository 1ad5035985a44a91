import { isEvidence, type Observation } from './observation';
import type { History } from './versions';

export type DigestTrigger = 'first' | 'burst' | 'cadence' | 'session-end';

export interface Activity {
  /** The turns of the chat that was used last, oldest first. */
  turns: readonly { id: string; at: string }[];
  /** The chats that are still going on. */
  liveSessions: ReadonlySet<string>;
}

const FIRST_AFTER = 3;
const BURST = { observations: 5, turns: 3 };
const EVERY_TURNS = 10;

/** Why a digest is due, if one is. None is without evidence that the last digest did not see. */
export function digestTrigger(
  observations: readonly Observation[],
  history: History,
  { turns, liveSessions }: Activity,
): DigestTrigger | undefined {
  const evidence = observations.filter(isEvidence);
  const seen = new Set(history.digested?.observations);
  const fresh = evidence.filter(({ id }) => !seen.has(id));
  if (fresh.length === 0) return undefined;
  if (history.versions.length === 0 && evidence.length >= FIRST_AFTER) return 'first';
  const recent = turns.slice(-BURST.turns).map(({ id }) => id);
  if (fresh.filter(({ turn }) => recent.includes(turn)).length >= BURST.observations) return 'burst';
  if (turns.filter(({ at }) => at > (history.digested?.at ?? '')).length >= EVERY_TURNS) return 'cadence';
  return fresh.some(({ session }) => !liveSessions.has(session)) ? 'session-end' : undefined;
}
