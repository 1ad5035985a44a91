import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { cp, truncate } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { copyTaggerRuntime, NATIVE_TARGETS, THIS_TARGET } from '../../../scripts/tagger-runtime.mjs';
import type { TagOptions } from '../../../src/models/tagger/port';
import { createTagger, type TaggerOptions } from '../../../src/models/tagger/worker-tagger';
import parity from './parity.json';
import { scratchFolder } from './scratch-folder';

const OPTIONS = { workerPath: resolve('dist/tagger-worker.js'), weightsFolder: resolve('assets/tagger') };
const tagger = createTagger(OPTIONS);
afterAll(() => tagger.dispose());

function ownTagger(options: Partial<TaggerOptions>) {
  const own = createTagger({ ...OPTIONS, ...options });
  onTestFinished(() => own.dispose());
  return own;
}

/** The worker as it is packaged for a platform, far from node_modules. */
async function workerFor(target: string) {
  const folder = await scratchFolder();
  await cp(OPTIONS.workerPath, join(folder, basename(OPTIONS.workerPath)));
  await cp('dist/onnx/lib', join(folder, 'onnx', 'lib'), { recursive: true });
  await copyTaggerRuntime(folder, target);
  return join(folder, basename(OPTIONS.workerPath));
}

async function runtimeOf(workerPath: string) {
  const worker = fork(workerPath, [JSON.stringify(OPTIONS)], { execArgv: [] });
  onTestFinished(() => void worker.kill());
  worker.send({ id: 0, request: { kind: 'load' } });
  return (await once(worker, 'message'))[0].result;
}

/** Matches the same data with every number within 0.05: processors differ in the last bit, which rounding to 8 magnifies. */
const nearly = (expected: unknown) =>
  JSON.parse(JSON.stringify(expected), (_, value) => (typeof value === 'number' ? expect.closeTo(value, 1) : value));

async function spansOf(text: string, options?: TagOptions) {
  const { spans } = await tagger.tag(text, options);
  return spans.map(({ label, start, end }) => `${label}|${text.slice(start, end)}`);
}

test.each([
  [THIS_TARGET, NATIVE_TARGETS.includes(THIS_TARGET) ? 'native' : 'webassembly'],
  ['universal', 'webassembly'],
])('the build for %s runs on the %s runtime, and agrees with Python', async (target, runtime) => {
  const workerPath = await workerFor(target);
  expect(await runtimeOf(workerPath)).toBe(runtime);
  const built = ownTagger({ workerPath });
  for (const { text, context, tagging } of parity.taggings) {
    expect(await built.tag(text, { context }), text).toEqual(nearly(tagging));
  }
  for (const { earlier, later, comparison } of parity.comparisons) {
    expect(await built.compare([earlier, `${earlier}.`], later)).toEqual(nearly([comparison, comparison]));
  }
});

test('a build for another platform falls back on WebAssembly', async () => {
  const other = NATIVE_TARGETS.find((target) => target !== THIS_TARGET);
  expect(await runtimeOf(await workerFor(other))).toBe('webassembly');
});

describe('reading', () => {
  const TASK = 'The build fails on the second step. Fix the import and run it again.\n';

  test('finds a fact at the end of a long text, unless told to stop early', async () => {
    const text = `🎉 café\n${TASK.repeat(40)}By the way, I live in Lisbon.`;
    expect(await spansOf(text)).toEqual(['fact|I live in Lisbon']);
    expect(await spansOf(text, { maxTokens: 48 })).toEqual([]);
  });

  test('answers a short text while it works on a long one', async () => {
    await tagger.load();
    const first = await Promise.race([
      tagger.tag(TASK.repeat(80)).then(() => 'long'),
      tagger.tag(TASK).then(() => 'short'),
    ]);
    expect(first).toBe('short');
  });

  test('gives a text the same answer in a batch as alone', async () => {
    const texts = ['I live in Lisbon now', 'we deploy with Nomad', 'rename this to orders', 'my cat is Miso, a tabby'];
    const alone = [];
    for (const text of texts) alone.push(await tagger.tag(text));
    expect(await Promise.all(texts.map((text) => tagger.tag(text)))).toEqual(nearly(alone));
  });

  test('reads the end of a context of any length, and marks nothing in it', async () => {
    const context = `${TASK.repeat(500)}I live in Lisbon. Shall I sort the imports?`;
    expect(await spansOf('yes', { context })).toEqual([]);
    expect(await spansOf('yes, and always do that', { context })).toEqual(['accept|yes, and always do that']);
  });

  test('finds nothing in an empty text', async () => {
    expect(await tagger.tag(' ')).toMatchObject({ spans: [], mode: { value: 'general' }, mood: { value: 'neutral' } });
  });

  test('compares statements of any length', async () => {
    const comparisons = await tagger.compare(['', '\ud800\0', 'word '.repeat(5000)], 'x'.repeat(5000));
    expect(comparisons.map(({ same, replaces, apart }) => same + replaces + apart)).toEqual(nearly([1, 1, 1]));
  });
});

describe('the worker', () => {
  test('exits when idle and loads again on demand', async () => {
    const idler = ownTagger({ idleMs: 1 });
    expect(idler.isLoaded).toBe(false);
    expect(await idler.load()).toBe(true);
    expect(idler.isLoaded).toBe(true);
    await vi.waitUntil(() => !idler.isLoaded, { timeout: 60_000 });
    expect(await idler.tag('I use fish')).toEqual(await tagger.tag('I use fish'));
  });

  test('holds its process open for an answer and no longer, far from node_modules', async () => {
    const workerPath = await workerFor(THIS_TARGET);
    const contents = `
      import { createTagger } from './src/models/tagger/worker-tagger';
      createTagger(JSON.parse(process.argv[2])).load().then(console.log);`;
    const outfile = join(await scratchFolder(), 'main.cjs');
    await build({ stdin: { contents, resolveDir: resolve() }, bundle: true, platform: 'node', outfile });
    const options = JSON.stringify({ ...OPTIONS, workerPath, idleMs: 24 * 3_600_000 });
    expect(await promisify(execFile)(process.execPath, [outfile, options])).toEqual({ stdout: 'true\n', stderr: '' });
  });

  test('says so when its weights are cut short, and works once they are mended', async () => {
    const weightsFolder = await scratchFolder();
    await cp(OPTIONS.weightsFolder, weightsFolder, { recursive: true });
    await truncate(join(weightsFolder, 'weights.bin'), 1000);
    const waiting = ownTagger({ weightsFolder });
    await expect(waiting.tag('hello')).rejects.toThrow(/The tagger failed: .*tagger\.onnx|out of bounds/);
    await cp(OPTIONS.weightsFolder, weightsFolder, { recursive: true });
    expect(await waiting.load()).toBe(true);
  });
});
