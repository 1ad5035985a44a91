// With no editor open, nobody else would read what is typed into one agent, and the others would never get it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MINUTE } from '../base/time';
import { ageOf, writeScratch } from '../storage/scratch';
import type { Answer, Request } from './answer';
import { detach } from './detach';
import { hookFile } from './prepared';

/** The prompt is in the agent's history by then, and one sync serves all prompts of that time. */
const DELAY_MS = Number(process.env.SUNWELL_HOOK_SYNC_DELAY_MS) || MINUTE;
/** The first reading is the user's own, with progress and Stop. */
const AFTER_CONNECTING_MS = 30 * MINUTE;
/** What is left then is read the next time. */
const LONGEST_MS = 2 * MINUTE;

export function startSync(request: Request, { connectedAt }: Answer): void {
  if (!connectedAt || !request.flags.maySync || Date.now() - Date.parse(connectedAt) < AFTER_CONNECTING_MS) return;
  const mark = hookFile(request.storage, 'sync');
  if (ageOf(mark) < DELAY_MS || !writeScratch(mark, '')) return;
  detach('sync', { ...request, event: { ...request.event, prompt: '' } });
}

/**
 * Runs the command line's `sync`, which sees to pause, consent, and another sync that is under way. It does not learn:
 * that would run a generative model where nobody can see it or stop it.
 */
export async function syncLater({ storage, event }: Request): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, DELAY_MS));
  if (!existsSync(storage)) return;
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { setPriority, constants } = process.getBuiltinModule('node:os');
  setPriority(constants.priority.PRIORITY_LOW);
  spawnSync(process.execPath, [join(__dirname, 'cli.js'), 'sync', '--no-learn', '--storage', storage], {
    cwd: event.cwd,
    stdio: 'ignore',
    windowsHide: true,
    timeout: LONGEST_MS,
  });
}
