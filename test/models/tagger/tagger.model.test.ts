import { execFile } from 'node:child_process';
import { copyFile, readFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { copyTaggerRuntime } from '../../../scripts/tagger-runtime.mjs';
import { copyEncoderFrom, downloadEncoder, ENCODER_BYTES, hasEncoder } from '../../../src/models/tagger/encoder';
import { createTagger, type TaggerOptions } from '../../../src/models/tagger/worker-tagger';
import parity from './parity.json';
import { scratchFolder } from './scratch-folder';

const cache = process.env.SUNWELL_CACHE;
if (!cache) throw new Error('SUNWELL_CACHE is not set. Run this test through npm test, which fetches the encoder.');

const OPTIONS = {
  workerPath: resolve('dist/tagger-worker.js'),
  weightsFolder: resolve('assets/tagger'),
  encoderFolder: resolve(cache, 'encoder'),
};
const tagger = createTagger(OPTIONS);
afterAll(() => tagger.dispose());

function ownTagger(options: Partial<TaggerOptions>) {
  const own = createTagger({ ...OPTIONS, ...options });
  onTestFinished(() => own.dispose());
  return own;
}

/** Matches the same data with every number within 0.0005. */
const nearly = (expected: unknown) =>
  JSON.parse(JSON.stringify(expected), (_, value) => (typeof value === 'number' ? expect.closeTo(value, 3) : value));

async function spansOf(text: string, options?: { maxTokens: number }) {
  const { spans } = await tagger.tag(text, options);
  return spans.map(({ label, start, end }) => `${label}|${text.slice(start, end)}`);
}

describe('agrees with PyTorch', () => {
  test.each(parity.taggings)('on $text', async ({ text, tagging }) => {
    expect(await tagger.tag(text)).toEqual(nearly(tagging));
  });

  test.each(parity.comparisons)('on $earlier, then $later', async ({ earlier, later, comparison }) => {
    expect(await tagger.compare([earlier, `${earlier}.`], later)).toEqual(nearly([comparison, comparison]));
  });
});

describe('reading', () => {
  const TASK = 'The build fails on the second step. Fix the import and run it again.\n';

  test('finds a fact at the end of a long text, unless told to stop early', async () => {
    const text = `🎉 café\n${TASK.repeat(40)}By the way, I live in Lisbon.`;
    expect(await spansOf(text)).toEqual(['fact|I live in Lisbon']);
    expect(await spansOf(text, { maxTokens: 48 })).toEqual([]);
  });

  test('answers a short text while it works on a long one', async () => {
    const first = await Promise.race([
      tagger.tag(TASK.repeat(80)).then(() => 'long'),
      tagger.tag(TASK).then(() => 'short'),
    ]);
    expect(first).toBe('short');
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
    const folder = await scratchFolder();
    const workerPath = join(folder, basename(OPTIONS.workerPath));
    await copyFile(OPTIONS.workerPath, workerPath);
    await copyTaggerRuntime(folder);
    const contents = `
      import { createTagger } from './src/models/tagger/worker-tagger';
      createTagger(JSON.parse(process.argv[2])).load().then(console.log);`;
    const outfile = join(folder, 'main.cjs');
    await build({ stdin: { contents, resolveDir: resolve() }, bundle: true, platform: 'node', outfile });
    const options = JSON.stringify({ ...OPTIONS, workerPath, idleMs: 24 * 3_600_000 });
    expect(await promisify(execFile)(process.execPath, [outfile, options])).toEqual({ stdout: 'true\n', stderr: '' });
  });

  test('names a missing encoder, and works once it is copied in', async () => {
    const encoderFolder = join(await scratchFolder(), 'encoder');
    const waiting = ownTagger({ encoderFolder });
    await expect(waiting.tag('hello')).rejects.toThrow(/has no .*all-MiniLM-L6-v2/);
    await copyEncoderFrom(OPTIONS.encoderFolder, encoderFolder);
    expect(await waiting.load()).toBe(true);
  });
});

test('downloadEncoder keeps the right files and reports every byte', async () => {
  vi.stubGlobal(
    'fetch',
    async (url: string) => new Response(await readFile(join(OPTIONS.encoderFolder, basename(url)))),
  );
  onTestFinished(() => void vi.unstubAllGlobals());
  const folder = join(await scratchFolder(), 'cache', 'encoder');
  const onProgress = vi.fn();
  await downloadEncoder(folder, onProgress);
  expect(onProgress).toHaveBeenLastCalledWith({ completed: ENCODER_BYTES, total: ENCODER_BYTES });
  expect(await hasEncoder(folder)).toBe(true);
});
