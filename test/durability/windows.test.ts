import { once } from 'node:events';
import { mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesWith, machine } from '../support/core';
import { tagger } from './story';
import { startWindow } from './window-process';

const FACTS = 'users/default/facts.json';
const ALL = { search: '', offset: 0, limit: 1000 };
const factsIn = async (window) => (await window.call('memories', ALL)).rows.map(({ text }) => text).sort();

test('four processes write 250 facts each, starting at one stale lock, and all 1,000 are there', async () => {
  const computer = await machine({ tagger });
  // Embedding them would be most of the test's time.
  computer.ollama.models = computer.ollama.models.filter(({ isEmbedder }) => !isEmbedder);
  const windows = [0, 1, 2, 3].map(() => startWindow(computer));
  await Promise.all(windows.map((window) => window.call('settle')));
  const abandoned = join(computer.file('commit.lock'), '0123456789abcdef');
  mkdirSync(abandoned, { recursive: true });
  utimesSync(abandoned, 0, 0);

  const texts = windows.map((_, writer) => Array.from({ length: 250 }, (_, n) => `Port ${writer * 250 + n} is taken`));
  await Promise.all(
    windows.map(async (window, writer) => {
      for (const text of texts[writer]) await window.call('act', { type: 'remember', text, scope: 'global' });
    }),
  );
  await Promise.all(windows.map((window) => window.kill()));
  expect(await computer.open().facts()).toEqual(texts.flat().sort());
});

test("two windows on one folder see each other's changes within two seconds", async () => {
  const computer = await machine({ tagger });
  let [one, other] = [startWindow(computer), startWindow(computer)];
  await Promise.all([one.call('settle'), other.call('settle')]);
  const sidebar = (window) => window.call('sidebar');

  /** As a view does, the other window looks only when its feed tells it to. Then the two change places. */
  async function expectSeen(text, isSeen) {
    expect(await isSeen(other), text).toBe(false);
    const seen = new AbortController();
    // A look that is still under way when the test ends dies with its window.
    const look = async () => (await isSeen(other).catch(() => false)) && seen.abort();
    other.events.on('change', look);
    await one.call('say', 'chat', text);
    await one.call('settle');
    if (!seen.signal.aborted)
      await once(seen.signal, 'abort', { signal: AbortSignal.timeout(2000) }).catch(() => expect.fail(text));
    other.events.off('change', look);
    [one, other] = [other, one];
  }

  await expectSeen('my cat is Milo', async (window) => (await factsIn(window)).includes("User's cat is Milo"));
  await expectSeen('we use Postgres', async (window) => (await factsIn(window)).includes("User's team uses Postgres"));
  await expectSeen('keep it short', async (window) => /brief/.test((await sidebar(window)).modes[0].guide));
  await expectSeen('/forget Milo', async (window) => !(await factsIn(window)).includes("User's cat is Milo"));
  await expectSeen('/identity pause', async (window) => (await sidebar(window)).health.state === 'paused');
  await one.call('say', 'chat', 'What is Zanzibar?');
  // No memory has the word, so only the log changes.
  await expectSeen('/forget Zanzibar', async (window) => {
    return !JSON.stringify(await window.call('transcript', 'chat')).includes('Zanzibar');
  });
  await expectSeen('/identity resume', async (window) => (await sidebar(window)).health.state === 'learning');
  await expectSeen('/user Sam', async (window) => (await sidebar(window)).users.active === 'Sam');
});

/** A window that is stopped, as by the machine's sleep, just before an operation on a file. */
async function asleep(computer, operation, text) {
  const window = startWindow(computer);
  await window.call('arm', 'SIGSTOP', `${operation} #1`);
  const struck = once(window.events, 'struck');
  const outcome = window.call('say', 'chat', text).then(
    () => 'acknowledged',
    ({ message }) => message,
  );
  await struck;
  return { ...window, outcome };
}

test("a window that wakes to find its lock taken over does not overwrite the other's work", async () => {
  const sleepingBefore = async (operation) => {
    const computer = await machine({ tagger });
    const sleeper = await asleep(computer, operation, '/remember I use fish');
    const other = computer.open();
    await other.say('/remember I live in Oslo');
    sleeper.wake();
    expect(await sleeper.outcome).toContain(`${computer.file('facts.json')}: it could not be written`);
    expect(await other.facts()).toEqual(['User lives in Oslo']);
    await sleeper.call('say', 'chat', '/remember I use fish');
    expect(await other.facts()).toEqual(['User lives in Oslo', 'User uses fish']);
  };
  await Promise.all([`create ${FACTS}.tmp`, `write-rest ${FACTS}.tmp`, `rename ${FACTS}`].map(sleepingBefore));
});

test('a window that wakes in the middle of a commit does not bring back what was forgotten meanwhile', async () => {
  const sleepingBefore = async (operation) => {
    const computer = await machine({ tagger });
    const sleeper = await asleep(computer, operation, 'my cat is Milo. I use fish.');
    const other = computer.open();
    await other.say('/forget Milo');
    sleeper.wake();
    await sleeper.call('settle');
    await expect.poll(() => other.settle().then(other.facts)).toEqual(['User uses fish']);
    await sleeper.kill();
    expect(filesWith(computer.storage, 'Milo')).toEqual([]);
  };
  await Promise.all([`mkdir ${FACTS}.lock`, `rename ${FACTS}`].map(sleepingBefore));
});
