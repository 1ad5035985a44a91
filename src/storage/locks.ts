import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { lock, type LockOptions } from 'proper-lockfile';
import { messageOf } from '../base/problem';
import { fileProblem, listFolder, PRIVATE_FOLDER, remove } from './files';

/** A killed process's lock is taken over after this long; a live one keeps refreshing it. */
export const STALE_LOCK_MS = 5000;

const queues = new Map<string, Promise<unknown>>();

/** Runs `work` while no other caller, in any process, holds the lock on `path`. */
export function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  // Callers in this process queue up here, which is fairer and faster than polling the lock.
  const result = (queues.get(path) ?? Promise.resolve()).then(async () => {
    const release = await acquire(path, {
      retries: 600,
      factor: 1.3,
      minTimeout: 5,
      maxTimeout: 50,
      randomize: true,
    }).catch((error: unknown) => {
      throw fileProblem(path, `it could not be locked for writing (${messageOf(error)}).`);
    });
    return work().finally(release);
  });
  const settled = result.catch(() => undefined);
  queues.set(path, settled);
  void settled.then(() => queues.get(path) === settled && queues.delete(path));
  return result;
}

/** Takes a long-lived lock without waiting. Gives the function that releases it, or nothing if another holds it. */
export async function tryLease(path: string): Promise<(() => Promise<void>) | undefined> {
  try {
    return await acquire(path, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ELOCKED') return undefined;
    throw fileProblem(path, `it could not be locked (${messageOf(error)}).`);
  }
}

/** A crash in the middle of an atomic write leaves a copy of the file beside it, which no later write replaces. */
export async function removeAbandonedCopies(folder: string): Promise<void> {
  for (const name of await listFolder(folder)) {
    const original = /^(.+)\.tmp-[\da-f]{16}$/.exec(name)?.[1];
    if (original) await withLock(join(folder, original), () => remove(join(folder, name)));
  }
}

async function acquire(path: string, retries: LockOptions['retries']): Promise<() => Promise<void>> {
  await mkdir(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  // A lock is lost when the machine sleeps. The default answer to that is an uncaught exception.
  const release = await lock(path, { realpath: false, stale: STALE_LOCK_MS, retries, onCompromised: () => undefined });
  return () => release().catch(() => undefined);
}
