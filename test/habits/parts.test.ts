import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ownProse } from '../../src/archive/own-prose';
import { periodsOf } from '../../src/habits/chart';
import { clausesOf } from '../../src/habits/clauses';
import { averageLinkage } from '../../src/habits/linkage';
import { isOpposite } from '../../src/habits/wording';
import { totalOf } from '../../src/protocol/habits';

const clauses = (text) => clausesOf(ownProse(text)).map((clause) => clause.text);

test('a rider on a task is a clause of its own, without what opens it', () => {
  expect(clauses('ok, now fix the login page and keep the diff small.')).toEqual([
    'fix the login page and keep the diff small',
    'fix the login page',
    'keep the diff small',
  ]);
  expect(clauses('Use red, green and blue')).toEqual(['Use red, green and blue']);
});

test('code, a quotation and a secret are no clause', () => {
  expect(clauses('```\nalways run the tests\n```\n> never push to main\nalways log in with [secret]')).toEqual([]);
});

test('no clause starts or ends within a piece of code', () => {
  expect(clauses('always run `make clean all; make check twice` before a push')).toEqual([
    'always run `make clean all; make check twice` before a push',
  ]);
});

test.each([
  ['commit to main', "don't commit to main", true],
  ['never use mocks', 'do not use mocks here', false],
  ['keep it simple', "don't over-engineer it", false],
])('%j against %j: opposite is %s', (one, other, expected) => {
  expect([isOpposite(one, other), isOpposite(other, one)]).toEqual([expected, expected]);
});

test('linkage leaves each item in one group, and no two groups that are alike enough to join', () => {
  const points = fc.array(fc.integer({ min: 0, max: 40 }), { maxLength: 25 });
  fc.assert(
    fc.property(points, (all) => {
      const likeness = (a, b) => -Math.abs(all[a] - all[b]);
      const table = all.map((_, a) => Float32Array.from(all, (_, b) => likeness(a, b)));
      const groups = averageLinkage(table, -4.5);
      expect(groups.flat().sort((a, b) => a - b)).toEqual([...all.keys()]);
      for (const [at, one] of groups.entries()) {
        for (const other of groups.slice(at + 1)) {
          const pairs = one.flatMap((a) => other.map((b) => likeness(a, b)));
          expect(pairs.reduce((a, b) => a + b) / pairs.length).toBeLessThan(-4.499);
        }
      }
      const groupOf = (item) => groups.findIndex((group) => group.includes(item));
      all.forEach((point, item) => expect(groupOf(item)).toBe(groupOf(all.indexOf(point))));
    }),
    { seed: 1 },
  );
});

test('the bars of a chart hold every chat once', () => {
  const chats = fc.array(fc.tuple(fc.integer({ min: 0, max: 2e9 }), fc.boolean()), { maxLength: 40 });
  fc.assert(
    fc.property(chats, (all) => {
      const times = new Map(all.map(([seconds], at) => [`chat${at}`, 1000 * seconds]));
      const said = new Set(all.flatMap(([, isSaid], at) => (isSaid ? `chat${at}` : [])));
      const periods = periodsOf(times, said, 6);
      expect(periods.length).toBeLessThanOrEqual(6);
      expect(totalOf(periods)).toEqual({ said: said.size, chats: all.length });
    }),
    { seed: 1 },
  );
});
