import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

export const DATA_VARIABLE = 'SUNWELL_DATA';

/** Sunwell's folder among the user's data. It outlives an uninstall, and is the same for every editor and terminal. */
export function dataFolder(): string {
  const chosen = process.env[DATA_VARIABLE];
  if (chosen) return resolve(chosen);
  return isSandboxed() ? join(xdgFolder('DATA'), 'sunwell') : envPaths('sunwell', { suffix: '' }).data;
}

/** As a program outside any sandbox sees it. */
export function xdgFolder(kind: 'CONFIG' | 'DATA'): string {
  const usual = join(homedir(), kind === 'CONFIG' ? '.config' : '.local/share');
  return process.env[`${isSandboxed() ? 'HOST_' : ''}XDG_${kind}_HOME`] || usual;
}

/** A Flatpak or a Snap has XDG folders of its own, which no other program looks in, and which may go when it does. */
function isSandboxed(): boolean {
  const { FLATPAK_ID, XDG_DATA_HOME = '' } = process.env;
  return Boolean(FLATPAK_ID) || ['.var/app/', 'snap/'].some((apps) => XDG_DATA_HOME.startsWith(join(homedir(), apps)));
}
