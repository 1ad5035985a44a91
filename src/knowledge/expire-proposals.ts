import { daysSince } from '../base/time';
import { isProposal, lastSaid } from '../facts/fact';
import type { Knowledge } from './knowledge';

const PROPOSAL_DAYS = 14;

/** Only what an agent proposed expires. A suggestion in the user's own words waits for their answer. */
export function expireProposals({ facts }: Knowledge, now: Date): Promise<void> {
  return facts.items.change((fact) =>
    isProposal(fact) && daysSince(lastSaid(fact), now) > PROPOSAL_DAYS ? undefined : fact,
  );
}
