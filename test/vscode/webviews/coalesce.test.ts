import { setImmediate as tick } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { coalesce } from '../../../src/vscode/webviews/coalesce';

it('answers a burst during a run with one more run, which sees the latest state', async () => {
  let state = 0;
  const seen = [];
  const refresh = coalesce(async () => {
    seen.push(state);
    await tick();
  });
  void refresh();
  await Promise.resolve();
  await Promise.all([1, 2, 3].map((next) => ((state = next), refresh())));
  expect(seen).toEqual([0, 3]);
});

it('runs again after a failure', async () => {
  const refresh = coalesce(vi.fn().mockRejectedValueOnce(new Error('unreadable')).mockResolvedValue(undefined));
  await expect(refresh()).rejects.toThrow('unreadable');
  await expect(refresh()).resolves.toBeUndefined();
});
