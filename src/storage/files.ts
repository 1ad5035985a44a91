import { watchFile, unwatchFile } from 'node:fs';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { writeFile } from 'atomically';
import { messageOf, SunwellError } from '../base/problem';
import { decode } from '../base/text';

/** Memories are nobody else's business on a shared machine. */
export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

export function fileProblem(path: string, cause: string): SunwellError {
  return new SunwellError({
    kind: 'storage',
    message: `${path}: ${cause}`,
    fix: { kind: 'open-file', label: 'Open the File', path },
  });
}

export interface FileStamp {
  /** Differs whenever the content does. */
  signature: string;
  bytes: number;
  modifiedMs: number;
}

export async function stampOf(path: string): Promise<FileStamp | undefined> {
  const stats = await unlessMissing(path, stat(path));
  return (
    stats && { signature: `${stats.ino}:${stats.size}:${stats.mtimeMs}`, bytes: stats.size, modifiedMs: stats.mtimeMs }
  );
}

export async function readText(path: string, maxBytes = Infinity): Promise<string | undefined> {
  if (((await stampOf(path))?.bytes ?? 0) > maxBytes) {
    throw fileProblem(path, `it is larger than the limit of ${describeBytes(maxBytes)}.`);
  }
  const bytes = await unlessMissing(path, readFile(path));
  return bytes && decode(bytes);
}

/** Atomic: a reader, or a crash, sees the old content or the new. */
export async function writeText(path: string, text: string): Promise<void> {
  await writeFile(path, text, { mode: PRIVATE_FILE }).catch((error: unknown) => {
    throw fileProblem(path, `it could not be written (${messageOf(error)}).`);
  });
}

export async function createIfMissing(path: string, text: string): Promise<void> {
  if (!(await stampOf(path))) await writeText(path, text);
}

export async function listFolder(path: string): Promise<string[]> {
  return (await unlessMissing(path, readdir(path))) ?? [];
}

export async function remove(path: string): Promise<void> {
  await rm(path, { recursive: true, force: true });
}

/** Reports changes by any process. It polls, because watching misses files that are replaced or not there yet. */
export function watchFiles(paths: readonly string[], listener: () => void): () => void {
  for (const path of paths) watchFile(path, { persistent: false, interval: 700 }, listener);
  return () => paths.forEach((path) => unwatchFile(path, listener));
}

function describeBytes(bytes: number): string {
  return bytes >= 2 ** 20 ? `${bytes / 2 ** 20} MB` : `${bytes / 2 ** 10} KB`;
}

async function unlessMissing<T>(path: string, operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw fileProblem(path, `it could not be read (${messageOf(error)}).`);
  }
}
