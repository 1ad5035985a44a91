import { mkdir, readdir, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  copyEncoderFrom,
  downloadEncoder,
  ENCODER_TOKENIZER,
  ENCODER_WEIGHTS,
  hasEncoder,
} from '../../../src/models/tagger/encoder';
import { scratchFolder } from './scratch-folder';

afterEach(() => vi.unstubAllGlobals());

async function folderWith(sizes: Record<string, number>) {
  const folder = await scratchFolder();
  for (const [name, bytes] of Object.entries(sizes)) {
    await writeFile(join(folder, name), '');
    await truncate(join(folder, name), bytes);
  }
  return folder;
}

const RIGHT_SIZES = { 'tokenizer.json': ENCODER_TOKENIZER.bytes, 'model.safetensors': ENCODER_WEIGHTS.bytes };

test('hasEncoder wants both files, whole', async () => {
  expect(await hasEncoder(await folderWith(RIGHT_SIZES))).toBe(true);
  expect(await hasEncoder(await folderWith({ ...RIGHT_SIZES, 'model.safetensors': 10 }))).toBe(false);
  expect(await hasEncoder(await folderWith({ 'tokenizer.json': ENCODER_TOKENIZER.bytes }))).toBe(false);
  expect(await hasEncoder(join(await scratchFolder(), 'absent'))).toBe(false);
});

describe('copyEncoderFrom', () => {
  test.each([
    [{}, /has no tokenizer\.json.*all-MiniLM-L6-v2/],
    [{ 'tokenizer.json': 130 }, /it has 130 bytes, not 466247/],
    [RIGHT_SIZES, /SHA-256 differs/],
  ])('refuses a folder with %j and writes nothing', async (sizes, message) => {
    const target = await scratchFolder();
    await expect(copyEncoderFrom(await folderWith(sizes), target)).rejects.toThrow(message);
    expect(await readdir(target)).toEqual([]);
  });

  test('refuses a file in place of a folder, and a folder in place of a file', async () => {
    const source = await folderWith({ 'model.safetensors': 1 });
    await mkdir(join(source, 'tokenizer.json'));
    const target = await scratchFolder();
    await expect(copyEncoderFrom(join(source, 'model.safetensors'), target)).rejects.toThrow(/has no tokenizer\.json/);
    await expect(copyEncoderFrom(source, target)).rejects.toThrow(/is not the file of/);
  });
});

describe('downloadEncoder', () => {
  const body = (bytes: number) => async () => new Response(new Uint8Array(bytes));
  const offline = () => Promise.reject(new TypeError('fetch failed', { cause: new Error('getaddrinfo ENOTFOUND') }));

  test.each([
    ['an error page', async () => new Response('', { status: 503 }), /tokenizer\.json from huggingface\.co.*HTTP 503/],
    ['no network', offline, /ENOTFOUND/],
    ['too little', body(10), /only 10 of its 466247 bytes/],
    ['too much', body(ENCODER_TOKENIZER.bytes + 1), /more than its 466247 bytes/],
    ['other content', body(ENCODER_TOKENIZER.bytes), /wrong SHA-256/],
  ])('names %s and writes nothing', async (_, fetch, message) => {
    vi.stubGlobal('fetch', fetch);
    const target = await scratchFolder();
    await expect(downloadEncoder(target, () => {})).rejects.toThrow(message);
    expect(await readdir(target)).toEqual([]);
  });

  test('stops when aborted', async () => {
    vi.stubGlobal('fetch', async (_: string, { signal }: { signal: AbortSignal }) => {
      const start = (stream: ReadableStreamDefaultController) => {
        stream.enqueue(new Uint8Array(10));
        signal.addEventListener('abort', () => stream.error(signal.reason));
      };
      return new Response(new ReadableStream({ start }));
    });
    const target = await scratchFolder();
    const controller = new AbortController();
    const download = downloadEncoder(target, () => controller.abort(), controller.signal);
    await expect(download).rejects.toMatchObject({ name: 'AbortError' });
    expect(await readdir(target)).toEqual([]);
  });
});
