import { createHash } from 'node:crypto';
import { open, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, refusal } from '../../base/problem';
import { writeWhole } from '../../storage/write-whole';

/** A file of the encoder. Our weights point at byte offsets in it, so no other version will do. */
export interface EncoderFile {
  name: string;
  bytes: number;
  sha256: string;
}

export const ENCODER_WEIGHTS: EncoderFile = {
  name: 'model.safetensors',
  bytes: 90_868_376,
  sha256: '53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db',
};
export const ENCODER_TOKENIZER: EncoderFile = {
  name: 'tokenizer.json',
  bytes: 466_247,
  sha256: 'be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037',
};
export const ENCODER_BYTES = ENCODER_TOKENIZER.bytes + ENCODER_WEIGHTS.bytes;

const FILES = [ENCODER_TOKENIZER, ENCODER_WEIGHTS];
const ENCODER = 'sentence-transformers/all-MiniLM-L6-v2';
const DOWNLOAD_URL = `https://huggingface.co/${ENCODER}/resolve/1110a243fdf4706b3f48f1d95db1a4f5529b4d41`;

/** Goes by the files' sizes, to be quick. Their hashes are checked on the way in and at each load. */
export async function hasEncoder(encoderFolder: string): Promise<boolean> {
  const sizes = await Promise.all(FILES.map((file) => sizeOf(join(encoderFolder, file.name))));
  return FILES.every((file, index) => sizes[index] === file.bytes);
}

/** Fetches the encoder from huggingface.co, reporting bytes. A file appears only once it is whole and checked. */
export async function downloadEncoder(
  encoderFolder: string,
  onProgress: (progress: { completed: number; total: number }) => void,
  signal?: AbortSignal,
): Promise<void> {
  let completed = 0;
  const onBytes = (count: number): void => onProgress({ completed: (completed += count), total: ENCODER_BYTES });
  for (const file of FILES) {
    const content = await download(file, onBytes, signal).catch((cause: unknown) => {
      signal?.throwIfAborted();
      throw new Error(`Could not download ${file.name} from huggingface.co: ${describe(cause)}`, { cause });
    });
    await writeWhole(join(encoderFolder, file.name), content);
  }
}

/** Takes the encoder from a folder that the user chose. Nothing is written unless every file is right. */
export async function copyEncoderFrom(sourceFolder: string, encoderFolder: string): Promise<void> {
  await checkEncoder(sourceFolder);
  for (const { name } of FILES) await writeWhole(join(encoderFolder, name), await readFile(join(sourceFolder, name)));
}

/** Refuses a folder whose files are missing or not the encoder's. */
export async function checkEncoder(folder: string): Promise<void> {
  for (const file of FILES) await checkFile(folder, file);
}

async function checkFile(folder: string, file: EncoderFile): Promise<void> {
  const path = join(folder, file.name);
  const size = await sizeOf(path);
  if (size === undefined) {
    const names = FILES.map(({ name }) => name).join(' and ');
    throw refusal(`${folder} has no ${file.name}. The tagger needs ${names} of the encoder ${ENCODER}.`);
  }
  if (size !== file.bytes) {
    throw refusal(`${path} is not the file of ${ENCODER}: it has ${size} bytes, not ${file.bytes}.`);
  }
  if ((await sha256Of(path)) !== file.sha256) {
    throw refusal(`${path} is damaged or not the file of ${ENCODER}: its SHA-256 differs. Delete it and get it anew.`);
  }
}

async function download(file: EncoderFile, onBytes: (count: number) => void, signal?: AbortSignal): Promise<Buffer> {
  const response = await fetch(`${DOWNLOAD_URL}/${file.name}`, { signal: signal ?? null });
  if (!response.ok || !response.body) throw new Error(`the answer was HTTP ${response.status}.`);
  const content = Buffer.alloc(file.bytes);
  let length = 0;
  for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
    if (length + chunk.length > file.bytes) throw new Error(`more than its ${file.bytes} bytes arrived.`);
    content.set(chunk, length);
    length += chunk.length;
    onBytes(chunk.length);
  }
  if (length < file.bytes) throw new Error(`only ${length} of its ${file.bytes} bytes arrived.`);
  if (createHash('sha256').update(content).digest('hex') !== file.sha256)
    throw new Error('what arrived has the wrong SHA-256.');
  return content;
}

/** Through one buffer. A stream's chunks would add tens of megabytes to the worker before they are collected. */
async function sha256Of(path: string): Promise<string> {
  const hash = createHash('sha256');
  const buffer = Buffer.alloc(2 ** 20);
  const file = await open(path);
  try {
    for (;;) {
      const { bytesRead } = await file.read({ buffer });
      if (bytesRead === 0) return hash.digest('hex');
      hash.update(buffer.subarray(0, bytesRead));
    }
  } finally {
    await file.close();
  }
}

async function sizeOf(path: string): Promise<number | undefined> {
  try {
    return (await stat(path)).size;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
function describe(error: unknown): string {
  return (error instanceof Error && error.cause instanceof Error && error.cause.message) || messageOf(error);
}
