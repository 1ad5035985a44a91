import { statSync } from 'node:fs';

const listeners = new Set<(path: string) => void>();

/** Told of each file that this process has written, and of each file or folder that it has removed. */
export function onFileChange(listener: (path: string) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function noteChange(path: string): void {
  for (const listener of listeners) listener(path);
}

/** Every stored file is written under its own lock, so this, around each lock's work, sees every write. */
export async function notingChange<T>(path: string, work: () => Promise<T>): Promise<T> {
  if (listeners.size === 0) return work();
  const before = signatureOf(path);
  try {
    return await work();
  } finally {
    if (signatureOf(path) !== before) noteChange(path);
  }
}

function signatureOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && `${stats.ino}:${stats.size}:${stats.mtimeMs}`;
  } catch {
    // The work itself says what is wrong with the file.
    return undefined;
  }
}
