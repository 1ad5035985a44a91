// What an agent runs. It answers from a prepared brief or through the resident, and loads the rest only if it must.
import { existsSync, writeSync } from 'node:fs';
import { resolve } from 'node:path';
import { GivenLog } from '../agents/given';
import type { Answer, Request } from './answer';
import { DEADLINE_MS } from './deadline';
import { type Job, JOB_VARIABLE } from './detach';
import { answerTo, parseEvent } from './event';
import { parseFlags } from './flags';
import { readInput } from './input';
import { loadCore } from './load-core';
import { readPrepared, requestOf } from './prepared';
import { askResident, startResident } from './residence';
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

  const prepared = fromPrepared(request);
  const reply = prepared ? undefined : await askResident(request);
  reply?.log.forEach(log);
  const loaded = prepared || reply ? undefined : loadCore();
  const answer = prepared ?? reply?.answer ?? (await loaded?.core.answer(request, { log }));
  if (!answer) throw new Error('The agent is not connected, the project is left out, or a forgetting is under way.');

  writeSync(1, answerTo(event, answer.context));
  const given = new GivenLog(answer.folders, flags.agent ?? event.agent, event.chat);
  if (event.kind === 'start' || event.kind === 'compaction') given.startAfresh();
  given.add({ at: new Date().toISOString(), occasion: event.kind === 'prompt' ? 'prompt' : 'start', gifts: answer.gifts });
  if (answer.isLarge) startResident(request, loaded !== undefined);
  if (event.kind === 'prompt') startSync(request, answer);
  loaded?.keepCompiled();
}

/** Nothing unless the chat is to get all of a brief that is prepared, or has all of it. */
function fromPrepared({ storage, flags, event }: Request): Answer | undefined {
  const isStart = event.kind === 'start' || event.kind === 'resume';
  const prepared = isStart ? readPrepared(storage, requestOf(flags, event)) : undefined;
  if (!prepared) return undefined;
  const { folders, brief, text, isLarge } = prepared;
  const gifts = brief.lines.map(({ gift }) => gift);
  const given = event.kind === 'resume' ? new GivenLog(folders, flags.agent ?? event.agent, event.chat) : undefined;
  const known = gifts.filter((gift) => given?.has(gift)).length;
  if (known === 0) return { context: text, gifts, folders, isLarge };
  return known === gifts.length ? { context: '', gifts: [], folders, isLarge } : undefined;
}

function doJob(text: string): Promise<void> {
  const { job, request } = JSON.parse(text) as { job: Job; request: Request };
  return job === 'reside' ? loadCore().core.reside(request) : syncLater(request);
}

process.on('uncaughtException', finish);
const job = process.env[JOB_VARIABLE];
delete process.env[JOB_VARIABLE];
(job ? doJob(job) : answerEvent()).then(() => finish(), finish);
