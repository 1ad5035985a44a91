import type { Withheld } from '../archive/withholding';
import type { HabitQuote, HabitRow, RuleRow } from '../protocol/habits';
import { periodsOf } from './chart';
import { occasionsAmong } from './copies';
import type { Rule } from './covering';
import type { Habit } from './habits';
import { isWithheld, type Saying } from './sayings';

/** When each chat that has been read began. */
export type ChatTimes = ReadonlyMap<string, number>;

export const MOST_QUOTES = 19;
const BARS = { before: 12, after: 6 };
/** A rule is still repeated if it was said in so many chats since, and in one of the latest. */
const REPEATED = { chats: 2, amongLatest: 30 };

export function habitRow({ id, text, occasions }: Habit, chats: ChatTimes): HabitRow {
  const before = periodsOf(chats, chatsOf(occasions), BARS.before);
  return { id, text, chats: occasions.length, quotes: occasions.slice(0, MOST_QUOTES).map(quoteOf), before };
}

/** One row for each rule, of however many habits. Those that are still repeated come first. */
export function ruleRows(habits: readonly Habit[], chats: ChatTimes, withheld: Withheld): RuleRow[] {
  const rules = new Map(habits.flatMap(({ rule }) => (rule ? [[rule.id, rule] as const] : [])));
  return [...rules.values()]
    .map((rule) => {
      const sayings = habits.flatMap((habit) => (habit.rule?.id === rule.id ? habit.sayings : []));
      return ruleRow(rule, sayings, chats, withheld);
    })
    .sort((a, b) => Number(b.isStillRepeated) - Number(a.isStillRepeated));
}

function ruleRow(
  { id, text, taught }: Rule,
  sayings: readonly Saying[],
  chats: ChatTimes,
  withheld: Withheld,
): RuleRow {
  const lesson = sayings.find(({ turn }) => turn.id === taught.turn && turn.imported);
  const sinceMs = Math.max(Date.parse(taught.at), lesson?.noted.readMs ?? 0);
  const occasions = occasionsAmong(sayings.toSorted((a, b) => a.atMs - b.atMs));
  // An agent gets the rules when a chat starts, so a chat that was under way counts as one before.
  const starts = [...chats].sort(([, a], [, b]) => a - b);
  const [earlier, later] = [starts.filter(([, at]) => at <= sinceMs), starts.filter(([, at]) => at > sinceMs)];
  const saidIn = chatsOf(occasions);
  const isSaid = ([chat]: readonly [string, number]): boolean => saidIn.has(chat);
  const shown = occasions.filter((one) => !isWithheld(one, withheld)).reverse();
  return {
    id,
    text,
    chats: occasions.length,
    quotes: shown.slice(0, MOST_QUOTES).map(quoteOf),
    before: periodsOf(new Map(earlier), saidIn, BARS.before),
    after: periodsOf(new Map(later), saidIn, BARS.after),
    isStillRepeated: later.filter(isSaid).length >= REPEATED.chats && later.slice(-REPEATED.amongLatest).some(isSaid),
  };
}

function chatsOf(sayings: readonly Saying[]): Set<string> {
  return new Set(sayings.map(({ chat }) => chat));
}

function quoteOf({ text, turn, source, chat }: Saying): HabitQuote {
  return { text, time: turn.at, source, chat };
}
