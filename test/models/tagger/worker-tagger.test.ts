import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTagger } from '../../../src/models/tagger/worker-tagger';
import { scratchFolder } from './scratch-folder';

/** Does as the text says, and otherwise answers with its process id. */
const SCRIPTED_WORKER = `
  process.on('message', ({ id, request }) => {
    if (request.text === 'fail') return process.send({ failure: 'out of memory' });
    if (request.text === 'exit') process.exit(3);
    if (request.text === 'die') process.kill(process.pid, 'SIGKILL');
    if (request.text !== 'hang') process.send({ id, result: process.pid });
  });`;

async function scriptedTagger(idleMs?: number) {
  const folder = await scratchFolder();
  const workerPath = join(folder, 'worker.cjs');
  await writeFile(workerPath, SCRIPTED_WORKER);
  const tagger = createTagger({ workerPath, weightsFolder: folder, idleMs });
  onTestFinished(() => tagger.dispose());
  return tagger;
}

test('does not load to compare with nothing', async () => {
  const tagger = await scriptedTagger();
  expect(await tagger.compare([], 'I use fish')).toEqual([]);
  expect(tagger.isLoaded).toBe(false);
});

test('shares one worker among calls', async () => {
  const tagger = await scriptedTagger();
  const workers = [...(await Promise.all([tagger.tag('a'), tagger.tag('b')])), await tagger.tag('c')];
  expect(new Set(workers).size).toBe(1);
});

test('ends its process when idle, which gives back all of its memory', async () => {
  const pid = Number(await (await scriptedTagger(1)).tag('a'));
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), { timeout: 10_000 });
});

test.each([
  ['fail', 'The tagger failed: out of memory'],
  ['exit', 'The tagger failed: its worker exited with code 3.'],
  ['die', 'The tagger failed: its worker exited with SIGKILL.'],
])('rejects every pending call when told to %s, then starts anew', async (text, message) => {
  const tagger = await scriptedTagger();
  const firstWorker = await tagger.tag('a');
  const results = await Promise.allSettled([tagger.tag('hang'), tagger.tag(text)]);
  expect(results).toMatchObject([{ reason: { message } }, { reason: { message } }]);
  expect(tagger.isLoaded).toBe(false);
  expect(await tagger.tag('a')).not.toBe(firstWorker);
  expect(tagger.isLoaded).toBe(true);
});

test('rejects pending and later calls once disposed', async () => {
  const tagger = await scriptedTagger();
  await Promise.all([expect(tagger.tag('hang')).rejects.toThrow('shut down'), tagger.dispose()]);
  await expect(tagger.tag('a')).rejects.toThrow('shut down');
});
