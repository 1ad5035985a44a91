import { partsOf } from '../archive/superseding';
import type { Shown } from '../archive/withholding';
import type { Fact } from '../facts/fact';
import type { Query } from '../facts/query';
import type { View } from '../knowledge/view';
import type { Passage } from '../protocol/passages';
import type { IdentityData } from '../style/identity-store';
import type { AcceptedTurn } from './accepting';
import { type Budget, fitToBudget } from './prompt/budget';
import type { PromptParts } from './prompt/parts';
import { withRulesForPaths } from './prompt/standing-facts';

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
      memories: [
        ...facts.map(({ text, mentions }) => ({ text, sources: mentions })),
        ...[...kept.goals, ...kept.agenda].map(({ text, set, quote }) => ({ text, sources: [{ ...set, quote }] })),
        // A wish reaches a prompt through the guide, in the modes that it is for, or not at all.
        ...identity.observations
          .filter(({ source }) => source === 'stated')
          .map((wish) => ({ text: '', sources: [wish] })),
      ],
    };
  });
}

/**
 * Adds the passages. A change that was said but not learned leaves the old fact in force, so that fact stays out of a
 * prompt which has the change. What is pinned, or was said again since, stays in.
 */
export function withPassages(parts: PromptParts, passages: readonly Passage[]): PromptParts {
  const holds = ({ isPinned, text, mentions }: Fact): boolean =>
    isPinned === true ||
    !passages.some(
      (passage) =>
        mentions.every(({ turn }) => turn === passage.supersedes) &&
        [...partsOf(text).all].some((term) => partsOf(passage.text).all.has(term)),
    );
  const relations = parts.relations.filter(({ fact }) => holds(fact));
  return { ...parts, passages, relations, memories: parts.memories.filter(holds) };
}
