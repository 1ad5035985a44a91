// What an agent runs. It answers from a prepared brief or through the resident, and loads the rest only if it must.
import { existsSync, writeSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Answer, Request } from './answer';
import { DEADLINE_MS } from './deadline';
import { type Job, JOB_VARIABLE } from './detach';
import { parseEvent } from './event';
import { parseFlags } from './flags';
import { readInput } from './input';
import { loadCore } from './load-core';
import { askResident, startResident } from './residence';
import { respond } from './responding';
import { startSync, syncLater } from './syncing';

function log(line: string): void {
  if (process.argv.includes('--verbose') || process.stdin.isTTY) writeSync(2, `${line}\n`);
}

/** Any other code would show the user an error, and 2 would block their prompt. */
function finish(error?: unknown): never {
  try {
    if (error) log(error instanceof Error ? error.message : 'It failed.');
  } finally {
    process.exit(0);
  }
}

async function answerEvent(): Promise<void> {
  setTimeout(() => finish(new Error('It took too long.')), DEADLINE_MS);
  const flags = parseFlags(process.argv.slice(2));
  const event = parseEvent(await readInput());
  const storage = flags.storage ? resolve(flags.storage) : await loadCore().core.usualStore();
  if (!existsSync(storage)) throw new Error(`There is no store in ${storage}.`);
  const request = { storage, flags, event };

  let loaded: ReturnType<typeof loadCore> | undefined;
  async function workOut(): Promise<Answer | undefined> {
    const reply = await askResident(request);
    reply?.log.forEach(log);
    return reply ? reply.answer : (loaded = loadCore()).core.answer(request, { log });
  }
  const answer = await respond(request, workOut, (text) => writeSync(1, text));
  if (!answer) throw new Error('The agent is not connected, the project is left out, or a forgetting is under way.');
  if (answer.isLarge) startResident(request, loaded !== undefined);
  if (event.kind === 'prompt') startSync(request, answer);
  loaded?.keepCompiled();
}

function doJob(text: string): Promise<void> {
  const { job, request } = JSON.parse(text) as { job: Job; request: Request };
  return job === 'reside' ? loadCore().core.reside(request) : syncLater(request);
}

process.on('uncaughtException', finish);
const job = process.env[JOB_VARIABLE];
delete process.env[JOB_VARIABLE];
(job ? doJob(job) : answerEvent()).then(() => finish(), finish);
