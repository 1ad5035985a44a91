export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

export function daysSince(at: string, now: Date): number {
  return Math.max(0, (now.getTime() - Date.parse(at)) / DAY);
}

/** For ISO timestamps in UTC, which sort as text. */
export function oldestFirst(a: { at: string }, b: { at: string }): number {
  return a.at < b.at ? -1 : Number(a.at > b.at);
}

// Made once: `toLocaleDateString` builds a formatter at each call, and a sidebar has dozens of dates.
const WEEKDAY = new Intl.DateTimeFormat('en-GB', { weekday: 'long' });
const FULL_DATE = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long' });

/** "today", "yesterday", "on Tuesday" or "on 3 March 2026". */
export function describeDay(at: string, now: Date): string {
  const midnight = (date: Date): number => new Date(date).setHours(0, 0, 0, 0);
  const date = new Date(at);
  const days = Math.round((midnight(now) - midnight(date)) / DAY);
  if (days <= 0) return 'today';
  if (days === 1) return 'yesterday';
  return `on ${(days < 7 ? WEEKDAY : FULL_DATE).format(date)}`;
}
