import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY } from '../../src/base/time';
import { emptyFolder, writeText } from '../../src/storage/files';
import { tryLease, withLock } from '../../src/storage/locks';
import { temporaryFolder } from '../support/core';

function abandon(path, time) {
  const claim = join(`${path}.lock`, '0123456789abcdef');
  mkdirSync(claim, { recursive: true });
  utimesSync(claim, time, time);
}

test('of many who take over one stale lock at once, exactly one gets it', async () => {
  const path = join(temporaryFolder(), 'file');
  for (let round = 0; round < 30; round++) {
    abandon(path, new Date(0));
    const leases = (await Promise.all(Array.from({ length: 6 }, () => tryLease(path)))).filter(Boolean);
    expect(leases).toHaveLength(1);
    await leases[0]();
  }
});

test.each([
  ['past', -DAY],
  ['future, since the clock was set back', DAY],
])('a lock from the %s gives way, and its unfinished copy goes with it', async (_, offset) => {
  const folder = temporaryFolder();
  const path = join(folder, 'file');
  abandon(path, new Date(Date.now() + offset));
  writeFileSync(`${path}.tmp-0123456789abcdef`, 'half');
  await withLock(path, () => writeText(path, 'whole'));
  expect(readdirSync(folder)).toEqual(['file']);
});

test('a write that is under way does not outlive the emptying of its folder', async () => {
  const folder = temporaryFolder();
  const path = join(folder, 'file');
  writeFileSync(path, 'old');
  const writing = withLock(path, () => writeText(path, 'old and new'));
  await Promise.all([writing, emptyFolder(folder, [])]);
  expect(readdirSync(folder)).toEqual([]);
});
