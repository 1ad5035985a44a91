import type { Shown } from '../archive/withholding';
import type { Fact } from '../facts/fact';
import { isOvertaken } from '../facts/overtaken';
import type { Query } from '../facts/query';
import { memoriesShown, type View } from '../knowledge/view';
import type { Passage } from '../protocol/passages';
import type { IdentityData } from '../style/identity-store';
import type { AcceptedTurn } from './accepting';
import { type Budget, fitToBudget } from './prompt/budget';
import type { PromptParts } from './prompt/parts';
import { withRulesForPaths } from './prompt/path-rules';

const MOST_PASSAGES = 3;

/** What the archive adds to a prompt that has all its other parts. */
export function passagesFor(
  view: View,
  query: Query,
  turn: Pick<AcceptedTurn, 'id' | 'session'>,
  { parts, budget, identity }: { parts: PromptParts; budget: Budget; identity: IdentityData },
): Promise<Passage[]> {
  return view.passages(query, MOST_PASSAGES, (): Shown => {
    // Turns and rules that found no room are worth a passage again.
    const kept = fitToBudget({ ...parts, ...withRulesForPaths(parts), attachments: [] }, budget);
    const questions = new Set(kept.history.map(({ question }) => question));
    const facts = [...kept.rules, ...kept.memories, ...kept.userContext, ...kept.preferences];
    return {
      turns: new Set([turn.id, ...turn.session.turns.filter(({ text }) => questions.has(text)).map(({ id }) => id)]),
      memories: memoriesShown(facts, [...kept.goals, ...kept.agenda], identity),
    };
  });
}

/** Adds the passages, and takes out the facts that they overtake. */
export function withPassages(parts: PromptParts, passages: readonly Passage[]): PromptParts {
  const holds = (fact: Fact): boolean => !isOvertaken(fact, passages);
  const relations = parts.relations.filter(({ fact }) => holds(fact));
  return { ...parts, passages, relations, memories: parts.memories.filter(holds) };
}
