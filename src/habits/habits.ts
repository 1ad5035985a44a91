import type { Withheld } from '../archive/withholding';
import { derivedId } from '../base/ids';
import { overlaps } from '../base/ranges';
import { occasionsAmong } from './copies';
import type { Rule } from './covering';
import type { Group } from './grouping';
import { isWithheld, markOf, type Saying } from './sayings';
import { asRule, fitnessAmong, isOpposite } from './wording';

export interface Habit {
  /** That of its earliest saying, so it stays while the habit grows. */
  id: string;
  text: string;
  /** One for each chat that counts, the most telling first. */
  occasions: Saying[];
  /** Every time that it was said, the oldest first. */
  sayings: Saying[];
  /** Orders the proposals. */
  worth: number;
  rule?: Rule;
}

export const FEWEST_CHATS = 3;
/** The log-odds that a group tells how to work. Below these it is a request, however often it is made. */
const LEAST_ODDS = 0;
/** Surer than this is no better, so that one plain rule does not carry a group of requests. */
const MOST_ODDS = 2;
/** A few loosely alike clauses meet by chance, and many close ones do not. Fitted to scripts/eval/cases/habits.jsonl. */
const SIZE = { weight: 2, most: 8 };
const NEARNESS = { weight: 8, usual: 0.8 };

export function idOf(saying: Saying): string {
  return derivedId(markOf(saying)).slice(0, 8);
}

/** The groups that are habits, with or without a rule, the best first. */
export function habitsAmong(
  groups: readonly { group: Group; sayings: Saying[] }[],
  withheld: Withheld,
  ruleFor: (group: Group, sayings: readonly Saying[], text: string) => Rule | undefined,
): Habit[] {
  const habits: Habit[] = [];
  // A sentence and its parts may stand in several groups. The words count for the largest.
  const taken = new Map<string, Saying[]>();
  const isFree = (one: Saying): boolean => !taken.get(one.turn.id)?.some((other) => overlaps(one, other));
  const sized = groups.map((one) => ({ ...one, size: new Set(one.sayings.map(({ chat }) => chat)).size }));
  for (const { group, sayings } of sized.sort((a, b) => b.size - a.size)) {
    const free = sayings.filter(isFree);
    const whole = habitOf(free);
    if (!whole) continue;
    const rule = ruleFor(group, whole.sayings, whole.text);
    const habit = rule && rule.retiredMs === undefined ? { ...whole, rule } : proposalOf(free, withheld, rule);
    if (!habit) continue;
    habits.push(habit);
    for (const one of habit.sayings) taken.set(one.turn.id, [...(taken.get(one.turn.id) ?? []), one]);
  }
  return habits.sort((a, b) => b.worth - a.worth || a.id.localeCompare(b.id));
}

/** What was a rule and is retired comes up again only by what has been said since. */
function proposalOf(sayings: readonly Saying[], withheld: Withheld, retired: Rule | undefined): Habit | undefined {
  const habit = habitOf(
    sayings.filter((one) => one.atMs > (retired?.retiredMs ?? -Infinity) && !isWithheld(one, withheld)),
  );
  return habit && oddsOfGroup(habit.occasions) >= LEAST_ODDS ? habit : undefined;
}

function habitOf(all: readonly Saying[]): Habit | undefined {
  const fitness = fitnessAmong(all);
  const ranked = all
    .map((saying) => ({ saying, fit: fitness(saying) }))
    .sort((a, b) => b.fit - a.fit || oldestFirst(a.saying, b.saying))
    .map(({ saying }) => saying);
  const [best] = ranked;
  if (!best) return undefined;
  const agreeing = ranked.filter(({ text }) => !isOpposite(text, best.text));
  const occasions = occasionsAmong(agreeing);
  if (occasions.length < FEWEST_CHATS) return undefined;
  const sayings = agreeing.sort(oldestFirst);
  const worth = Math.log(occasions.length) + meanOdds(occasions) / 3;
  return { id: idOf(sayings[0] as Saying), text: asRule(best.text), occasions, sayings, worth };
}

function oddsOfGroup(occasions: readonly Saying[]): number {
  const nearness = occasions.reduce((sum, one) => sum + one.nearness, 0) / occasions.length;
  const size = Math.log(Math.min(SIZE.most, occasions.length) / FEWEST_CHATS);
  return meanOdds(occasions) + SIZE.weight * size + NEARNESS.weight * (nearness - NEARNESS.usual);
}

function meanOdds(sayings: readonly Saying[]): number {
  return sayings.reduce((sum, { clause }) => sum + Math.min(MOST_ODDS, clause.odds), 0) / sayings.length;
}

function oldestFirst(a: Saying, b: Saying): number {
  return a.atMs - b.atMs || a.turn.id.localeCompare(b.turn.id) || a.start - b.start || a.end - b.end;
}
