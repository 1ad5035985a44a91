import { expect, test } from 'vitest';
import { estimateTokens } from '../../src/base/tokens';
import { Calibration } from '../../src/models/calibration';

const ENGLISH = 'the quick brown fox '.repeat(100);
const CHINESE = '我在杭州工作'.repeat(50);
const observed = (content, reported) => {
  const calibration = new Calibration();
  calibration.observe([{ role: 'user', content }], reported);
  return calibration;
};

test('a model that counts more raises the estimate, and one that counts less English does not lower it', () => {
  expect(observed(ENGLISH, 700).count(ENGLISH)).toBeGreaterThanOrEqual(694);
  expect(observed(ENGLISH, 100).count(ENGLISH)).toBe(estimateTokens(ENGLISH));
});

test('a model that is good at Chinese gets more of it, until a prompt overflows', () => {
  const calibration = observed(CHINESE, 220);
  expect(calibration.count(CHINESE)).toBeGreaterThan(220);
  expect(calibration.count(CHINESE)).toBeLessThan(estimateTokens(CHINESE) / 2);
  expect(calibration.count(ENGLISH)).toBe(estimateTokens(ENGLISH));
  calibration.noteOverflow();
  expect(calibration.count(CHINESE)).toBe(estimateTokens(CHINESE));
});

test('a server that reports no count changes nothing', () => {
  expect(observed(CHINESE, undefined).count(CHINESE)).toBe(estimateTokens(CHINESE));
});
