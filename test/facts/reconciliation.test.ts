import { expect, test } from 'vitest';
import { EVERYDAY_TERMS } from '../../src/base/everyday-terms';
import { terms } from '../../src/base/terms';
import { reconcile, sharesTerm } from '../../src/facts/reconciliation';
import { isSameGoal } from '../../src/goals/finding';

/** A tagger that gives every pair the same probability of `verdict`, and the rest to `apart`. */
const judging = (verdict, probability) => ({
  compare: async (all) => all.map(() => ({ same: 0, replaces: 0, apart: 1 - probability, [verdict]: probability })),
});

/** Whether the later clause replaces the earlier, under a tagger that only leans that way. */
async function replaces(earlier, later, message) {
  const fact = { text: earlier, topic: 'other', scope: 'global', mentions: [{ quote: earlier }] };
  const found = { text: later, quote: later, message, topic: 'other', scope: 'global' };
  return (await reconcile(found, [fact], judging('replaces', 0.6))).replaces.includes(fact);
}

test.each([
  ['I got that wrong', true],
  ['I misremembered', true],
  ['I mixed them up', true],
  ['my bad', true],
  ['I missed the meeting', false],
  ['this check returns false', false],
])('after %j, another name for the same subject is a correction: %s', async (lead, isCorrection) => {
  const later = 'staging is served by Tern';
  expect(await replaces('we put staging on Gull', later, `${lead}, ${later}`)).toBe(isCorrection);
});

test.each(['too', 'as well'])('a clause that ends in %j replaces nothing', async (cue) => {
  const later = `the staging host is Tern ${cue}`;
  expect(await replaces('the staging host is Gull', later, `my bad, ${later}`)).toBe(false);
});

/** The bearing of a later statement on an earlier one, under a tagger that is sure of `verdict` for every pair. */
async function bearing(earlier, later, verdict, topic = 'other', probability = 1) {
  const tagger = judging(verdict, probability);
  const fact = { text: earlier, topic, scope: 'workspace', mentions: [{ quote: earlier }] };
  const { repeats, replaces, mayReplace } = await reconcile(
    { text: later, quote: later, topic, scope: 'workspace' },
    [fact],
    tagger,
  );
  return repeats ? 'repeats' : replaces[0] ? 'replaces' : mayReplace[0] ? 'asks' : 'stands beside';
}

test.each([
  ['Our jobs run on Nomad', 'We use Kafka', 'stack', 'stands beside'],
  ['Our jobs run on Nomad', 'We use Kafka now', 'stack', 'asks'],
  ['Our jobs run on Nomad', 'The jobs moved over to Kubernetes', 'stack', 'replaces'],
  ['I work at Norvik', 'Tessel is a former employer of mine', 'employer', 'stands beside'],
  ['I used to work at Tessel', 'I work at Norvik', 'employer', 'stands beside'],
])('with a tagger that sees a change, %j and then %j (%s): %s', async (earlier, later, topic, expected) => {
  expect(await bearing(earlier, later, 'replaces', topic)).toBe(expected);
});

test.each([
  ['Commit messages follow Conventional Commits.', 'Never push directly to main.'],
  ['Commit messages follow Conventional Commits.', 'No default exports.'],
  ['We use Docker', 'Never run Docker as root'],
  ['We use Docker', 'We use Docker in production'],
  ['My dog is called Pixel', 'My cat is called Pixel'],
  ['My dog is called Pixel', 'I have a cat named Pixel'],
  ['I take vitamin C', 'I take vitamin D'],
  ['We deploy manually', 'We deploy automatically'],
  ['Saved games are in SQLite', 'Saved games in SQLite are encrypted'],
  ['Copy the logs from S3', 'Copy the logs to S3'],
])('%j does not swallow %j, whatever the tagger says', async (earlier, later) => {
  expect(await bearing(earlier, later, 'same')).not.toMatch(/repeats|replaces/);
});

test.each([
  ['My sister Zoë lives in Tromsø', 'My daughter is 5 now'],
  ['My son is 4', 'My daughter is 5 now'],
  ['I live in Oslo', 'My sister lives in Bergen now'],
  ['The mailer listens on port 2525', 'The gateway now listens on port 8443'],
  ['Reminder texts go out after 24 hours', 'Reminder emails go out after 48 hours'],
  ['Figures are exported as PDF for papers', 'Figures are exported as PNG for slides'],
  ['Use Postgres for orders', 'Use Postgres for search now'],
  ['Use Jest for backend tests', 'Browser tests moved to Playwright'],
  ['In staging, mail goes to Mailhog', 'In production, mail now goes to SES'],
  ['Never log tokens', 'Never log passwords from now on'],
])('%j is not retired by %j, whatever the tagger says', async (earlier, later) => {
  expect(await bearing(earlier, later, 'replaces')).not.toMatch(/repeats|replaces/);
});

test.each([
  ['I use tabs for indentation', 'I use spaces for indentation', 'replaces'],
  ['My daughter is 4', 'My daughter is 5 now', 'replaces'],
  ['The staging host is Gull', 'The staging host is Tern', 'replaces'],
  ['Backups are kept for 30 days', 'Backups are kept for 1 year', 'replaces'],
  ['Prefer types over interfaces', 'Prefer interfaces over types', 'replaces'],
  ['Tabs, not spaces', 'Spaces, not tabs', 'replaces'],
  ['We use Docker', "We don't use Docker", 'replaces'],
  ['No default exports', "Don't use default exports.", 'repeats'],
  ['Backend tests use Jest', 'Use Jest for backend tests', 'repeats'],
])('the words alone decide %j and then %j: %s', async (earlier, later, expected) => {
  for (const verdict of ['same', 'apart']) expect(await bearing(earlier, later, verdict)).toBe(expected);
});

test.each([
  ['Lint before you commit', 'Lint after you commit'],
  ['Never log session cookies', 'Session ids must never be logged'],
  ['The API returns JSON', 'The API accepts JSON'],
  ['Table names are singular', 'Use plural names for tables'],
])('%j swallows %j only if the tagger is all but certain', async (earlier, later) => {
  expect(await bearing(earlier, later, 'same', 'other', 0.9)).toBe('stands beside');
});

test.each([
  ['My manager is Olu', 'I report to Olu', 'same', 0.99, 'repeats'],
  ['We support Node 20', 'We support Node 22', 'replaces', 1, 'asks'],
  ['Ines owns the importer', 'Karl owns the importer', 'replaces', 1, 'asks'],
  ['Ines owns the importer', 'Karl owns the importer now', 'replaces', 0.6, 'replaces'],
  ['Ilse is the product owner', 'Our product owner is Bogdan', 'replaces', 0.99, 'replaces'],
  ['Ilse is the product owner', 'Our product owner is Bogdan', 'replaces', 0.7, 'asks'],
  ['Wavetables are saved as WAV', 'The manual is written in Typst', 'replaces', 1, 'stands beside'],
  ['Sample sheets are tab separated', 'Set a seed in every script', 'same', 1, 'stands beside'],
])('%j and then %j, with %s at %d: %s', async (earlier, later, verdict, probability, expected) => {
  expect(await bearing(earlier, later, verdict, 'other', probability)).toBe(expected);
});

test('an everyday word links no two texts, and each kind of text keeps the words that tell it apart', () => {
  expect(sharesTerm('I work on a new project', 'we work with new code')).toBe(false);
  expect(sharesTerm('I am off next week', 'a week in Oslo')).toBe(true);
  expect(isSameGoal('Finish the importer next week', 'Get the importer done')).toBe(true);
  expect(isSameGoal('Learn Go', 'Learn Zig')).toBe(false);
  expect(terms('which team do I work in?').filter((term) => EVERYDAY_TERMS.ofQuestions.has(term))).toEqual([]);
});
