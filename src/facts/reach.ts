// Where and for how long a fact holds. Both are read from its words, so they follow an edit and hold nothing that the
// text does not.
import { derivedId } from '../base/ids';
import { dayOf } from '../base/time';
import type { Fact, StoredFact } from './fact';
import { matcherOf } from './path-matching';
import { pathsNamedIn } from './path-names';
import { withEnd } from './rule-end';
import { pathsOf } from './rule-paths';

export type Reach = Pick<StoredFact, 'text' | 'paths' | 'until'>;

/** `saidAt` is absent if nobody knows when it was written. */
export function reachOf(fact: Pick<Fact, 'text' | 'topic' | 'scope' | 'gist'>, saidAt?: Date): Reach {
  const { text, topic, scope, gist = '' } = fact;
  // What the user hands over need not be worded as an order, and so may come under a vaguer topic.
  const mayBeRule = topic === 'rule' || (scope === 'workspace' && (topic === 'other' || topic === 'stack'));
  const ending = mayBeRule ? withEnd(text, saidAt) : { text, until: undefined };
  const translated = pathsOf(gist)?.filter((pattern) => text.includes(pattern.replace(/\/\*\*$/, '')));
  const paths = pathsOf(text) ?? (translated?.length ? translated : undefined);
  return { text: ending.text, paths, until: ending.until };
}

/** Whether one can repeat or replace the other. "Refactoring src/old/ is fine now" has no paths, but speaks of some. */
export function isAboutSamePlace(one: Reach, other: Reach): boolean {
  if (one.paths && other.paths) return one.paths.toSorted().join() === other.paths.toSorted().join();
  const [limited, open] = one.paths ? [one, other] : [other, one];
  return limited.paths?.some((pattern) => pathsNamedIn(open.text).some(matcherOf(pattern))) ?? true;
}

const lastDays = new WeakMap<readonly Fact[], Fact[]>();

/** Those whose last day is over. It is asked at every turn, so it goes through a list only once. */
export function endedAmong(facts: readonly Fact[], now: Date): Fact[] {
  const ending = lastDays.get(facts) ?? facts.filter(({ until }) => until);
  lastDays.set(facts, ending);
  return ending.filter((fact) => hasEnded(fact, now));
}

export function hasEnded({ until }: StoredFact, now: Date): boolean {
  return until !== undefined && until < dayOf(now);
}

/** The turn under which a fact is retired by its own last day. */
export function endingOf({ id }: StoredFact): string {
  return derivedId(id, 'ended');
}
