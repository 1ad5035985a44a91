// What an agent runs. It answers the start of a chat from a prepared brief, and loads the rest only if it must.
import { writeSync } from 'node:fs';
import { resolve } from 'node:path';
import { GivenLog } from '../agents/given';
import { answerTo, type HookEvent, parseEvent } from './event';
import { type Flags, parseFlags } from './flags';
import { readInput } from './input';
import { loadCore } from './load-core';
import { readPrepared, requestOf } from './prepared';

/** For a machine that is very busy. Ollama is given up on much sooner. */
const DEADLINE_MS = 4000;

const isVerbose = process.argv.includes('--verbose');

/** Any other code would show the user an error, and 2 would block their prompt. */
function finish(error?: unknown): never {
  try {
    if (error && isVerbose) writeSync(2, `${error instanceof Error ? error.message : 'It failed.'}\n`);
  } finally {
    process.exit(0);
  }
}

async function run(): Promise<void> {
  const flags = parseFlags(process.argv.slice(2));
  const event = parseEvent(await readInput());
  if (!event) throw new Error('That is no event that Sunwell answers.');
  const give = (context: string): void => void writeSync(1, answerTo(event, context));
  const storage = flags.storage && resolve(flags.storage);
  if (storage && answerFromPrepared(storage, flags, event, give)) return;
  const { core, keepCompiled } = loadCore(storage);
  const log = (line: string): void => void (isVerbose && writeSync(2, `${line}\n`));
  if (await core.answer(flags, event, give, log)) keepCompiled(event.kind);
}

function answerFromPrepared(storage: string, flags: Flags, event: HookEvent, give: (text: string) => void): boolean {
  const isStart = event.kind === 'start' || event.kind === 'resume';
  const prepared = isStart ? readPrepared(storage, requestOf(flags, event)) : undefined;
  if (!prepared) return false;
  const { folders, gifts, text } = prepared;
  const given = new GivenLog(folders, flags.agent ?? event.agent, event.chat);
  if (event.kind === 'start') given.startAfresh();
  if (gifts.some((gift) => given.has(gift))) return gifts.every((gift) => given.has(gift));
  give(text);
  given.add({ at: new Date().toISOString(), occasion: 'start', gifts });
  return true;
}

process.on('uncaughtException', finish);
setTimeout(() => finish(new Error('It took too long.')), DEADLINE_MS);
run().then(() => finish(), finish);
