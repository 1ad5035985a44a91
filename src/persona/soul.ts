import { join } from 'node:path';
import { LIMITS } from '../base/limits';
import { readText } from '../storage/files';
import defaultSoul from './default-soul.md';

export const DEFAULT_SOUL: string = defaultSoul;

export function soulPath(storage: string): string {
  return join(storage, 'SOUL.md');
}

/** The user's own SOUL.md as it is now, or else the default. */
export async function readSoul(storage: string): Promise<string> {
  const own = (await readText(soulPath(storage), LIMITS.soulBytes))?.replaceAll('\r\n', '\n');
  return own?.replace(/^---\n[^]*?\n---\n/, '').trim() || DEFAULT_SOUL.trim();
}
