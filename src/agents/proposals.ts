import type { Person } from '../app/person';
import type { PROPOSAL_TOOL } from '../base/assistants';
import { derivedId, idInProject, idOfWords } from '../base/ids';
import { refusal } from '../base/problem';
import { redact } from '../base/redaction';
import { oneLine, shorten } from '../base/text';
import { isProposal, PROPOSED } from '../facts/fact';
import { factText } from '../facts/fact-store';
import { expireProposals } from '../knowledge/expire-proposals';
import type { ToolInput } from '../protocol/assistant-tools';
import { asLine } from '../transfer/marked-block';

/** Counted apart from the user's own suggestions, which no agent can therefore push out. */
export const MOST_PROPOSALS = 10;
const LONGEST_NAME = 40;

/** Puts an agent's proposal in the inbox. It has no quote, since it is not in the user's words. */
export async function propose(person: Person, input: ToolInput<typeof PROPOSAL_TOOL>, agent: string): Promise<string> {
  const { knowledge, clock } = person;
  const text = factText(await clean(input.text));
  const proposedBy = shorten(await clean(agent.slice(0, 1000)), LONGEST_NAME) || 'unnamed';
  // The same text has the same id, so one that was dismissed does not come back.
  const words = derivedId(PROPOSED, text.toLowerCase());
  const id = idInProject(words, person.workspaces.key);

  const isNew = await knowledge.exclusively(async () => {
    if ((await person.privacy()).isPaused) throw refusal('The user has paused learning, so nothing can be proposed.');
    await expireProposals(knowledge, clock.now());
    const all = await knowledge.facts.items.all();
    if (all.some((fact) => fact.text.toLowerCase() === text.toLowerCase())) return false;
    if ([...all.map(({ id }) => id), ...(await knowledge.facts.items.erasedIds())].map(idOfWords).includes(words))
      return false;
    if (all.filter(isProposal).length >= MOST_PROPOSALS)
      throw refusal(`${MOST_PROPOSALS} proposals are waiting already. The user has to answer those first.`);
    const mention = { turn: clock.newId(), session: PROPOSED, at: clock.now().toISOString(), quote: '' };
    const added = await knowledge.facts.add(input.scope, [
      { id, text, topic: 'other', mentions: [mention], isSuggested: true, proposedBy },
    ]);
    return added.length > 0;
  });
  if (!isNew) return 'That is known, or was proposed before, so it was not added.';
  person.emit({ type: 'state' });
  return `It is in the user's inbox, and is not used unless they accept it: ${asLine(text)}`;
}

/** What the user accepts must be what they see, so invisible characters go, but for the joiners that scripts need. */
async function clean(text: string): Promise<string> {
  return (await redact(oneLine(text.replace(/(?!\u200c|\u200d)\p{Cf}/gu, '')))).text;
}
