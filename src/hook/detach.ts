import { parse } from 'node:path';
import type { Request } from './answer';

export type Job = 'reside' | 'sync';

/** In a variable and not among the arguments, which every user of the machine can read. */
export const JOB_VARIABLE = 'SUNWELL_HOOK_JOB';

/** Runs this bundle again, in a process that the agent does not wait for. */
export function detach(job: Job, request: Request): void {
  // Only here, since most hooks start nothing.
  const { spawn } = process.getBuiltinModule('node:child_process');
  const env = { ...process.env, [JOB_VARIABLE]: JSON.stringify({ job, request }) };
  const options = { detached: true, stdio: 'ignore', windowsHide: true, cwd: parse(__filename).root, env } as const;
  spawn(process.execPath, [__filename], options)
    .on('error', () => undefined)
    .unref();
}
