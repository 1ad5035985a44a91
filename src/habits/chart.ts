import { dayOf } from '../base/time';
import type { Period } from '../protocol/habits';

/**
 * Cuts the time of some chats into at most `most` equal periods, and counts in each the chats, and those in which it
 * was said. `chats` has a time for each.
 */
export function periodsOf(chats: ReadonlyMap<string, number>, saidIn: ReadonlySet<string>, most: number): Period[] {
  const times = [...chats.values()].sort((a, b) => a - b);
  const [first = 0, last = 0] = [times.at(0), times.at(-1)];
  const bars = Math.min(most, new Set(times).size);
  const width = (last - first + 1) / bars;
  const periods = Array.from({ length: bars }, (_, at) => ({
    day: dayOf(new Date(first + at * width)),
    said: 0,
    chats: 0,
  }));
  for (const [chat, time] of chats) {
    const period = periods[Math.floor((time - first) / width)] as Period;
    period.chats++;
    if (saidIn.has(chat)) period.said++;
  }
  return periods;
}
