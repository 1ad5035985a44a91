import { expect, test } from 'vitest';
import { inBatches } from '../../../src/models/tagger/batching';

/** Answers each input with its length, and fails on a batch that has an empty one. */
function network() {
  const batches: number[][] = [];
  const run = inBatches(async (inputs) => {
    const lengths = inputs.map(({ tokens }) => tokens.length);
    batches.push(lengths);
    if (lengths.includes(0)) throw new Error('empty');
    return (row) => lengths[row];
  });
  return { batches, run: (length: number) => run({ tokens: Array(length).fill(1), roles: [] }) };
}

test('runs inputs of like length together, the newest first, and gives each its own answer', async () => {
  const { batches, run } = network();
  const lengths = [20, 130, 21, 130, 60, 19];
  expect(await Promise.all(lengths.map(run))).toEqual(lengths);
  expect(batches).toEqual([[19, 21, 20], [60], [130], [130]]);
});

test('lets a new input in between the windows of a long text', async () => {
  const { batches, run } = network();
  const windows = [128, 129, 130].map(run);
  await windows[2];
  await Promise.all([run(10), ...windows]);
  expect(batches).toEqual([[130], [10], [129], [128]]);
});

test('a batch that fails holds up no other', async () => {
  const { run } = network();
  expect(await Promise.allSettled([run(9), run(0)])).toMatchObject([{ value: 9 }, { reason: { message: 'empty' } }]);
});
