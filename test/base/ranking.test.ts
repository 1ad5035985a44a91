import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeywordIndex } from '../../src/facts/keyword-index';
import { highest, standardiser } from '../../src/base/ranking';

test('the shortlist is the start of a full sort', () => {
  const property = fc.property(
    fc.array(fc.integer({ min: -9, max: 9 }), { maxLength: 200, size: 'max' }),
    fc.integer({ min: 1, max: 30 }),
    (scores, limit) => {
      const isEligible = (position) => position % 3 > 0;
      const sorted = [...scores.keys()].filter(isEligible).sort((a, b) => scores[b] - scores[a]);
      expect(highest(Float64Array.from(scores), isEligible, limit)).toEqual(sorted.slice(0, limit));
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a missing value counts as the mean, and equal values have no spread', () => {
  expect([1, 3, NaN, undefined].map(standardiser(Float64Array.of(1, NaN, 3)))).toEqual([-1, 1, 0, 0]);
  expect(standardiser(Float64Array.of(0.1, 0.1, 0.1))(0.1)).toBe(0);
});

test('a rare word outweighs two common ones, a prefix counts only when asked for, and an edit is followed', () => {
  const facts = [...Array(8).fill('User deploys on Friday'), 'User keeps bees'].map((text) => ({ text }));
  const index = new KeywordIndex();
  const { scores, sharedTerms } = index.search(facts, 'deploying bees on Friday');
  expect(scores[8]).toBeGreaterThan(scores[0]);
  expect(sharedTerms(8)).toEqual(['bee']);
  expect(index.search(facts, 'kee').scores[8]).toBe(0);
  expect(index.search(facts, 'kee', { prefix: true }).scores[8]).toBeGreaterThan(0);
  expect([...index.search([{ text: 'User keeps goats' }], 'bees').scores]).toEqual([0]);
});
