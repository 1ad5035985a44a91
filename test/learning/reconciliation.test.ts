import { expect, test } from 'vitest';
import { EVERYDAY_TERMS } from '../../src/base/everyday-terms';
import { terms } from '../../src/base/terms';
import { isSameGoal } from '../../src/learning/goals';
import { reconcile, sharesTerm } from '../../src/learning/reconciliation';
import { scriptedTagger } from '../support/core';

/** Whether the later clause replaces the earlier by its message's words alone: this tagger finds every pair apart. */
async function replaces(earlier, later, message) {
  const fact = { text: earlier, topic: 'other', scope: 'global', mentions: [{ quote: earlier }] };
  const found = { text: later, quote: later, message, topic: 'other', scope: 'global' };
  return (await reconcile(found, [fact], scriptedTagger())).replaces.includes(fact);
}

test.each([
  ['I got that wrong', true],
  ['I misremembered', true],
  ['I mixed them up', true],
  ['my bad', true],
  ['I missed the meeting', false],
  ['this check returns false', false],
])('after %j, another name for the same subject is a correction: %s', async (lead, isCorrection) => {
  const later = 'the staging host is Tern';
  expect(await replaces('the staging host is Gull', later, `${lead}, ${later}`)).toBe(isCorrection);
});

test.each(['too', 'as well'])('a clause that ends in %j replaces nothing', async (cue) => {
  const later = `the staging host is Tern ${cue}`;
  expect(await replaces('the staging host is Gull', later, `my bad, ${later}`)).toBe(false);
});

test.each([
  ['We use Kafka', 0.8, false],
  ['We use Kafka now', 0.8, true],
  ['We use Kafka', 0.95, true],
])('a project has many tools: %j, which the tagger gives %f, ends another: %s', async (quote, replaces, ends) => {
  const tagger = { compare: async () => [{ same: 0, replaces, apart: 1 - replaces }] };
  const earlier = 'Our jobs run on Nomad';
  const fact = { text: earlier, topic: 'stack', scope: 'workspace', mentions: [{ quote: earlier }] };
  const found = { text: quote, quote, topic: 'stack', scope: 'workspace' };
  expect((await reconcile(found, [fact], tagger)).replaces.includes(fact)).toBe(ends);
});

test('an everyday word links no two texts, and each kind of text keeps the words that tell it apart', () => {
  expect(sharesTerm('I work on a new project', 'we work with new code')).toBe(false);
  expect(sharesTerm('I am off next week', 'a week in Oslo')).toBe(true);
  expect(isSameGoal('Finish the importer next week', 'Get the importer done')).toBe(true);
  expect(isSameGoal('Learn Go', 'Learn Zig')).toBe(false);
  expect(terms('which team do I work in?').filter((term) => EVERYDAY_TERMS.ofQuestions.has(term))).toEqual([]);
});
