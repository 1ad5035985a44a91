import { IMPORTED_PREFIX } from '../../archive/session-logs';
import { byImportance, type Fact } from '../../facts/fact';
import type { PromptParts } from './parts';

const MOST_ABOUT_THE_USER = 4;

const known = new WeakMap<readonly Fact[], Pick<PromptParts, 'userContext' | 'preferences'>>();

/** The facts that are in every prompt, in an order that a repeat does not change. */
export function standingFacts(facts: readonly Fact[]): Pick<PromptParts, 'userContext' | 'preferences'> {
  const cached = known.get(facts);
  if (cached) return cached;
  const userContext = aboutTheUser(facts)
    .filter(({ topic, isPinned }) => !isPinned && ['name', 'role', 'place'].includes(topic))
    .sort((a, b) => Number(b.topic === 'name') - Number(a.topic === 'name') || byImportance(a, b))
    .slice(0, MOST_ABOUT_THE_USER);
  const standing = {
    userContext: facts.filter((fact) => userContext.includes(fact)),
    preferences: [
      ...facts.filter(({ isPinned }) => isPinned),
      ...facts.filter(({ topic, isPinned }) => topic === 'rule' && !isPinned).reverse(),
    ],
  };
  known.set(facts, standing);
  return standing;
}

/** An isolated project sees no global fact, and keeps the personal ones among its own. An imported file may be anyone's. */
function aboutTheUser(facts: readonly Fact[]): Fact[] {
  const global = facts.filter(({ scope }) => scope === 'global');
  if (global.length > 0) return global;
  return facts.filter(({ mentions }) => mentions.some(({ session }) => !session.startsWith(IMPORTED_PREFIX)));
}
