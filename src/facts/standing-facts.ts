import { IMPORT_SESSION } from '../archive/session';
import { IMPORTED_PREFIX } from '../archive/session-logs';
import { oldestFirst } from '../base/time';
import { byImportance, type Fact } from './fact';

const MOST_ABOUT_THE_USER = 4;

type StandingFacts = Record<'userContext' | 'preferences' | 'rules', readonly Fact[]>;

const known = new WeakMap<readonly Fact[], StandingFacts>();

/** The facts that are in every prompt, or in every one for their paths, in an order that a repeat does not change. */
export function standingFacts(facts: readonly Fact[]): StandingFacts {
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
      ...facts.filter(({ topic, isPinned, paths }) => topic === 'rule' && !isPinned && !paths).sort(byClaimToRoom),
    ],
    rules: facts.filter(({ isPinned, paths }) => paths && !isPinned).sort(byClaimToRoom),
  };
  known.set(facts, standing);
  return standing;
}

/** What the user said comes before what was imported, which may be hundreds. Then the newest, and a file in its order. */
function byClaimToRoom({ mentions: [a] }: Fact, { mentions: [b] }: Fact): number {
  return Number(a.session === IMPORT_SESSION) - Number(b.session === IMPORT_SESSION) || oldestFirst(b, a);
}

/** An isolated project sees no global fact, and keeps the personal ones among its own. An imported file may be anyone's. */
function aboutTheUser(facts: readonly Fact[]): Fact[] {
  const global = facts.filter(({ scope }) => scope === 'global');
  if (global.length > 0) return global;
  return facts.filter(({ mentions }) => mentions.some(({ session }) => !session.startsWith(IMPORTED_PREFIX)));
}
