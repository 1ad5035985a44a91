import { readFileSync, statfsSync } from 'node:fs';

const FOLDER = '/dev/shm';
/** The packaging tests install every dependency there. */
const LEAST_FREE_BYTES = 6e9;

/**
 * A folder in memory for temporary files, if the system has one that is large and lets programs run.
 * Each stored file is flushed when it is written, and on a disk that takes thirty times as long.
 */
export function memoryFolder() {
  if (process.platform !== 'linux') return undefined;
  const mount = readFileSync('/proc/mounts', 'utf8')
    .split('\n')
    .findLast((line) => line.includes(` ${FOLDER} tmpfs rw`));
  if (!mount || mount.includes('noexec')) return undefined;
  const { bavail, bsize } = statfsSync(FOLDER);
  return bavail * bsize >= LEAST_FREE_BYTES ? FOLDER : undefined;
}
