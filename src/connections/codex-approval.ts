import { createHash } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Configuration } from './configuration';
import { valueAt } from './editing';
import type { Entry } from './entries';

/**
 * Codex skips a hook, without a word, until the user approves it. It then keeps a hash of the hook in `config.toml`,
 * under the hook's place in its file. Only the user may give that approval, so Sunwell only reads it.
 */
export async function isApproved(hook: Entry, hooks: Configuration, config: Configuration): Promise<boolean> {
  const path = hook.find(hooks.data).find(({ isCurrent }) => isCurrent)?.path;
  if (!path) return false;
  const event = String(path[1])
    .replace(/\B[A-Z]/g, '_$&')
    .toLowerCase();
  const { command, timeout, type } = valueAt(hooks.data, path) as Record<string, unknown>;
  const identity = JSON.stringify({ event_name: event, hooks: [{ async: false, command, timeout, type }] });
  const hash = `sha256:${createHash('sha256').update(identity).digest('hex')}`;
  // It follows the links in CODEX_HOME, but not those in HOME.
  const files = [hooks.path, join(await realpath(dirname(hooks.path)), basename(hooks.path))];
  return files.some((file) => {
    const state = ['hooks', 'state', [file, event, path[2], path[4]].join(':')];
    return (
      valueAt(config.data, [...state, 'trusted_hash']) === hash && valueAt(config.data, [...state, 'enabled']) !== false
    );
  });
}
