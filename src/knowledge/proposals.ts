import type { PROPOSAL_TOOL } from '../base/assistants';
import { derivedId, idInProject, idOfWords } from '../base/ids';
import { refusal } from '../base/problem';
import { redact } from '../base/redaction';
import { oneLine, shorten } from '../base/text';
import { daysSince } from '../base/time';
import { factText, isProposal, lastSaid, PROPOSED, type StoredFact } from '../facts/fact';
import type { ToolInput } from '../protocol/assistant-tools';
import type { Draft, Knowledge } from './knowledge';
import type { Uses } from './services';

/** Counted apart from the user's own suggestions, which no agent can therefore push out. */
export const MOST_PROPOSALS = 10;
const LONGEST_NAME = 40;
const PROPOSAL_DAYS = 14;

/** Puts an agent's proposal in the inbox, and gives its text if it is new. It has no quote: it is not the user's word. */
export async function propose(
  { knowledge, clock, workspaces }: Uses<'clock' | 'knowledge' | 'workspaces'>,
  input: ToolInput<typeof PROPOSAL_TOOL>,
  agent: string,
): Promise<string | undefined> {
  const text = factText(await clean(input.text));
  const proposedBy = shorten(await clean(agent.slice(0, 1000)), LONGEST_NAME) || 'unnamed';
  // The same text has the same id, so one that was dismissed does not come back.
  const words = derivedId(PROPOSED, text.toLowerCase());
  const id = idInProject(words, workspaces.key);
  const write = async ({ facts }: Draft): Promise<string | undefined> => {
    const all = await facts.all();
    if (all.some((fact) => fact.text.toLowerCase() === text.toLowerCase())) return undefined;
    if ([...all.map(({ id }) => id), ...(await facts.erasedIds())].map(idOfWords).includes(words)) return undefined;
    if (all.filter(isProposal).length >= MOST_PROPOSALS)
      throw refusal(`${MOST_PROPOSALS} proposals are waiting already. The user has to answer those first.`);
    const mention = { turn: clock.newId(), session: PROPOSED, at: clock.now().toISOString(), quote: '' };
    const [added] = await facts.add(input.scope, [
      { id, text, topic: 'other', mentions: [mention], isSuggested: true, proposedBy },
    ]);
    return added?.text;
  };
  await expireProposals(knowledge, clock.now());
  return knowledge.commit(write, {
    isUnasked: true,
    otherwise: () => Promise.reject(refusal('The user has paused learning, so nothing can be proposed.')),
  });
}

/** Only what an agent proposed expires. A suggestion in the user's own words waits for their answer. */
export async function expireProposals(knowledge: Knowledge, now: Date): Promise<void> {
  const isOver = (fact: StoredFact): boolean => isProposal(fact) && daysSince(lastSaid(fact), now) > PROPOSAL_DAYS;
  if ((await knowledge.facts.all()).some(isOver))
    await knowledge.commit(({ facts }) => facts.change((fact) => (isOver(fact) ? undefined : fact)));
}

/** What the user accepts must be what they see, so invisible characters go, but for the joiners that scripts need. */
async function clean(text: string): Promise<string> {
  return (await redact(oneLine(text.replace(/(?!\u200c|\u200d)\p{Cf}/gu, '')))).text;
}
