import { join } from 'node:path';

/** The extension of an index's files. */
export const DISPOSABLE = '.index';

/** Whether a file is made again from the truth, or is a half-written one of those. They are most of a store's size. */
export function isDisposable(path: string): boolean {
  return /(?:\.index|\bvectors\.jsonl)(?:\.tmp-\w+)?$/.test(path);
}

/** Where a user's prepared briefs are. Unlike an index they hold text, so forgetting removes them. */
export function briefsFolder(userFolder: string): string {
  return join(userFolder, 'briefs');
}
