import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { watchFiles } from '../../src/storage/files';
import { temporaryFolder } from '../support/core';

test('a watch reports a file that comes and goes, and not one that is missing all along', async () => {
  const folder = temporaryFolder();
  const calls = { missing: 0, changing: 0 };
  for (const name of Object.keys(calls)) onTestFinished(watchFiles([join(folder, name)], () => calls[name]++));
  // Written until it is seen, since the first look may come after a write.
  await expect
    .poll(() => (calls.changing || writeFileSync(join(folder, 'changing'), 'text'), calls.changing))
    .toBeGreaterThan(0);
  const before = calls.changing;
  rmSync(join(folder, 'changing'));
  await expect.poll(() => calls.changing).toBeGreaterThan(before);
  expect(calls.missing).toBe(0);
});
