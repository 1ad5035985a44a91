import type { Problem } from '../base/problem';
import { count } from '../base/text';
import type { Passage } from './passages';

/** The user's words in one of the chats that count. */
export type HabitQuote = Pick<Passage, 'text' | 'time' | 'source' | 'chat'>;

/** In how many of some chats it was said. */
export interface Tally {
  said: number;
  chats: number;
}

/** A bar of the chart. */
export interface Period extends Tally {
  /** Its first day, as in "2026-03-20". */
  day: string;
}

export interface HabitRow {
  id: string;
  /** The proposed rule, or the rule that there is. */
  text: string;
  chats: number;
  /** The most telling first. A habit of very many chats has fewer quotes than chats. */
  quotes: HabitQuote[];
  /** Up to now, or up to when it became a rule. */
  before: Period[];
}

/** A habit that a rule or a wish covers. `id` is that memory's. */
export interface RuleRow extends HabitRow {
  after: Period[];
  isStillRepeated: boolean;
}

export interface HabitsView {
  /** The best first. */
  habits: HabitRow[];
  /** Those that are still repeated first. */
  rules: RuleRow[];
  dismissed: HabitRow[];
  /** The share of the chats that is read, while some are not. */
  progress?: number;
  /** Why the reading does not go on. */
  problem?: Problem;
}

export const NO_HABITS = 'No habits yet. What you have to say in three chats of this project shows up here.';

export function toldIn({ chats }: Pick<HabitRow, 'chats'>): string {
  return `You have told your agents this in ${count(chats, 'chat')}`;
}

export function totalOf(periods: readonly Tally[]): Tally {
  return periods.reduce((sum, one) => ({ said: sum.said + one.said, chats: sum.chats + one.chats }), {
    said: 0,
    chats: 0,
  });
}

/** "Said in 9 of 60 chats before it was a rule, and in 0 of 4 since". */
export function beforeAndAfter({ before, after }: Pick<RuleRow, 'before' | 'after'>): string {
  const [earlier, later] = [totalOf(before), totalOf(after)];
  const since =
    later.chats > 0 ? `, and in ${later.said} of ${later.chats.toLocaleString('en')} since` : '. No chat since';
  return `Said in ${earlier.said} of ${count(earlier.chats, 'chat')} before it was a rule${since}`;
}

export function describeProgress(progress: number): string {
  return `Reading your chats for habits, the newest first: ${Math.floor(progress * 100)}%`;
}
