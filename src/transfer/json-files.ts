import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Readable } from 'node:stream';
import { openPromise } from 'yauzl';
import { LIMITS } from '../base/limits';
import { messageOf, refusal } from '../base/problem';
import { fileProblem, listFolder } from '../storage/files';

/** On the disk, or in a zip. */
export interface JsonFile {
  path: string;
  /** Unpacked. */
  bytes: number;
  modifiedMs: number;
  open(): Promise<Readable>;
}

type Use<T> = (files: JsonFile[]) => Promise<T>;

/** ChatGPT splits a long history into `conversations-000.json`, `conversations-001.json` and so on. */
const PART = /^conversations-\d+\.json$/i;
const HISTORY = /^conversations(?:-\d+)?\.json$/i;
const MOST_ENTRIES = 200_000;

export async function withJsonFile<T>(path: string, use: Use<T>): Promise<T> {
  return use(withinLimit(path, [await onDisk(path)]));
}

/** Unpacking often puts the export one folder further down. */
export async function withFolder<T>(folder: string, use: Use<T>): Promise<T> {
  const within = async (parent: string): Promise<string[]> =>
    (await listFolder(parent).catch(() => [])).map((name) => join(parent, name));
  const top = (await listFolder(folder)).map((name) => join(folder, name));
  const paths = top.some(isHistory) ? top : [...top, ...(await Promise.all(top.map(within))).flat().filter(isHistory)];
  const files = await Promise.all(paths.filter(isJson).map(onDisk));
  return use(withinLimit(folder, exportAmong(folder, files)));
}

/** Only the export is unpacked, as a stream, and yauzl stops an entry that outgrows its stated size. */
export async function withZip<T>(path: string, use: Use<T>): Promise<T> {
  const damaged = (error: unknown): never => {
    throw fileProblem(path, `it cannot be read as a zip (${messageOf(error)}). Nothing was imported.`);
  };
  const { mtimeMs: modifiedMs, size } = await stat(path);
  const zip = await openPromise(path, { autoClose: false, lazyEntries: true }).catch((error: unknown) => {
    if (size > LIMITS.importBytes) throw tooLarge(path);
    return damaged(error);
  });
  async function list(): Promise<JsonFile[]> {
    if (zip.entryCount > MOST_ENTRIES) throw new Error(`it has more than ${MOST_ENTRIES.toLocaleString('en')} files`);
    const files: JsonFile[] = [];
    for await (const entry of zip.eachEntry()) {
      if (!isJson(entry.fileName)) continue;
      const open = (): Promise<Readable> =>
        entry.isEncrypted()
          ? Promise.reject(new Error('it has a password, so unpack it first'))
          : zip.openReadStreamPromise(entry);
      files.push({ path: join(path, entry.fileName), bytes: entry.uncompressedSize, modifiedMs, open });
    }
    return files;
  }
  try {
    return await use(withinLimit(path, exportAmong(path, await list().catch(damaged))));
  } finally {
    zip.close();
  }
}

/** How many more parts of the same export lie beside this file. */
export async function otherParts(folder: string, name: string): Promise<number> {
  const names = PART.test(name) ? await listFolder(folder).catch(() => []) : [];
  return names.filter((other) => other !== name && PART.test(other)).length;
}

function exportAmong(place: string, files: JsonFile[]): JsonFile[] {
  const histories = files.filter(({ path }) => isHistory(path)).sort((a, b) => a.path.localeCompare(b.path, 'en'));
  if (histories.length > 0) return histories;
  if (files.length === 1) return files;
  throw refusal(`${place}: it holds no conversations.json or conversations-001.json. Choose the file to import.`);
}

function withinLimit(place: string, files: JsonFile[]): JsonFile[] {
  if (files.reduce((sum, { bytes }) => sum + bytes, 0) <= LIMITS.importBytes) return files;
  throw tooLarge(place, files.length > 1 ? ' Import its parts one by one.' : '');
}

function tooLarge(place: string, advice = ''): Error {
  return fileProblem(place, `it holds more than the limit of ${LIMITS.importBytes / 2 ** 20} MB.${advice}`);
}

async function onDisk(path: string): Promise<JsonFile> {
  const { size, mtimeMs } = await stat(path);
  return { path, bytes: size, modifiedMs: mtimeMs, open: () => Promise.resolve(createReadStream(path)) };
}

function isHistory(path: string): boolean {
  return HISTORY.test(basename(path));
}

/** macOS adds a `._` twin of each file to a zip. */
function isJson(path: string): boolean {
  return /\.json$/i.test(path) && !basename(path).startsWith('._');
}
