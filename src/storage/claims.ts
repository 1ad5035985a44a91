import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { mkdir, readdir, realpath, rm, rmdir, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { PRIVATE_FOLDER } from './private';

/** The claim of a process that was killed, or is asleep, gives way after this long. A running one refreshes it. */
export const STALE_LOCK_MS = 5000;

/**
 * The lock on `path` is the folder `path.lock`, and belongs to the one claim that is alone in it.
 *
 * A lock library's single folder has no owner: two processes can both take over a stale one, and a holder that wakes
 * from sleep overwrites its successor's work. A claim has a name, so only the stale one is removed, and its holder can tell.
 */
export interface Claim {
  /** Where the holder writes the copy that is to replace the file. `realPath` is `path` with links followed. */
  copyOf: (realPath: string) => string;
  isHeld: () => boolean;
  release: () => Promise<void>;
}

const standing = new Set<string>();
process.once('exit', () => standing.forEach((claim) => rmSync(claim, { recursive: true, force: true })));

/** Gives nothing while another claim stands. */
export async function tryClaim(path: string): Promise<Claim | undefined> {
  const lock = `${path}.lock`;
  await mkdir(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  for (;;) {
    await mkdir(lock, PRIVATE_FOLDER).catch(ignoring('EEXIST'));
    const earlier = (await readdir(lock).catch(ignoring('ENOENT'))) ?? [];
    for (const name of earlier) if (await isFresh(join(lock, name))) return undefined;

    const name = randomBytes(8).toString('hex');
    // The last holder removes the empty lock, perhaps just now.
    await mkdir(join(lock, name), PRIVATE_FOLDER).catch(ignoring('ENOENT'));
    const claim = hold(lock, name);
    try {
      if (claim.isHeld()) {
        for (const stale of earlier) await evict(path, stale);
        if ((await readdir(lock).catch(ignoring('ENOENT')))?.join() === name) return claim;
      }
    } catch (error) {
      await claim.release();
      throw error;
    }
    // Two came at once. Both step back, and whoever returns first has it.
    await claim.release();
    await setTimeout(Math.random() * 20);
  }
}

/** The name of the file that an unfinished write's copy was meant to replace. */
export function originalOf(name: string): string | undefined {
  return /^(.+)\.tmp-[\da-f]{16}$/.exec(name)?.[1];
}

function copyPath(path: string, claim: string): string {
  return `${path}.tmp-${claim}`;
}

/** The claim goes first, so that its holder starts no write, and then the copy, so that it finishes none. */
async function evict(path: string, claim: string): Promise<void> {
  await rm(join(`${path}.lock`, claim), { recursive: true, force: true });
  await rm(copyPath(await realpath(path).catch(() => path), claim), { force: true });
}

function hold(lock: string, name: string): Claim {
  const own = join(lock, name);
  const refresh = (): void => void utimes(own, new Date(), new Date()).catch(() => undefined);
  const refreshing = setInterval(refresh, STALE_LOCK_MS / 5).unref();
  standing.add(own);
  return {
    copyOf: (realPath) => copyPath(realPath, name),
    // Not async, so that nothing else runs between the answer and the write that rests on it.
    isHeld: () => existsSync(own),
    async release() {
      clearInterval(refreshing);
      standing.delete(own);
      // The lock stays if another claim is in it. What cannot be removed goes stale.
      for (const folder of [own, lock]) await rmdir(folder).catch(() => undefined);
    },
  };
}

async function isFresh(claim: string): Promise<boolean> {
  const stats = await stat(claim).catch(ignoring('ENOENT'));
  // Either way round, since the system's clock may have been set back.
  return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) < STALE_LOCK_MS;
}

export function ignoring(code: string): (error: unknown) => undefined {
  return (error) => {
    if ((error as NodeJS.ErrnoException).code !== code) throw error;
  };
}
