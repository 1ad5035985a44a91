import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/base/limits';
import { withDates } from '../../src/facts/dates';

const WEDNESDAY = new Date(2026, 2, 11, 15);

describe('a date in the words of a fact', () => {
  it.each([
    'our code freeze is next Friday (20 March 2026)',
    "The team's demo is this Friday (13 March 2026) at 3pm.",
    'I started at Norvik this Monday (9 March 2026)',
    'the review was moved to this Friday (13 March 2026)',
    'I joined last Monday (9 March 2026), and I leave tomorrow (12 March 2026)',
    'Tomorrow (12 March 2026) I move to Oslo',
    'the audit is the day after tomorrow (13 March 2026)',
    'we launch in two weeks (25 March 2026)',
    'we moved to pnpm 3 days ago (8 March 2026)',
    'I moved here 3 years ago (2023)',
    'I am on leave next week (week of 16 March 2026)',
    'the contract ends next month (April 2026)',
    'the offsite is Tuesday next week (17 March 2026)',
    'Ship the importer by Monday (16 March 2026)',
    'my exam is on Tuesday (17 March 2026)',
    'we switched to Vite on Friday (6 March 2026)',
    'I move house this weekend (14 March 2026)',
    'from next Monday (16 March 2026) always squash commits',
  ])('is added, once: %s', (dated) => {
    expect(withDates(dated.replace(/ \([^)]*\)/g, ''), WEDNESDAY)).toBe(dated);
    expect(withDates(dated, new Date(2027, 0, 1))).toBe(dated);
  });

  it.each([
    'we deploy on Fridays',
    'we deploy every Friday',
    'Never deploy on Friday',
    "Don't merge before Monday",
    'the deadline is on Wednesday',
    'our standup is on Monday',
    'we release on the last Friday of the month',
    'I work Monday to Friday',
    'May is my manager',
    'my cat is called Tuesday',
    'I took up the oboe in May',
    'we use Node 20.11 and Python 3.12.1',
    'I use Zed now',
    'locks are held for 2 hours',
    'tokens expire in 30 days',
    'I built it in 3 days',
    'I use the Tomorrow Night theme',
    "Put today's date in file names",
    'Call `today` or date.today() for the date',
    'the freeze is next Friday, 20 March',
    'the freeze is a week from next Friday',
    'my birthday is 3 March',
  ])('is not made up: %s', (text) => {
    expect(withDates(text, WEDNESDAY)).toBe(text);
  });

  it("counts from the user's own day, and across a new year", () => {
    expect(withDates('I leave tomorrow', new Date(2026, 11, 31, 23, 50))).toContain('(1 January 2027)');
    expect(withDates('I leave tomorrow', new Date(2026, 11, 31, 0, 10))).toContain('(1 January 2027)');
  });

  it('never makes a fact too long', () => {
    const text = 'the freeze is next Friday, '.padEnd(LIMITS.statementCharacters - 5, 'x');
    expect(withDates(text, WEDNESDAY)).toBe(text);
  });
});
