// With a large archive, a process that starts anew needs several times as long as one that has the index in memory.
import { tmpdir } from 'node:os';
import { MINUTE } from '../base/time';
import type { Knowledge } from '../knowledge/knowledge';
import { answerLocally } from '../models/local-socket';
import { areUnchanged, noteRead, type Sources, withSources } from '../storage/reads';
import { readScratch, removeScratch, writeScratch } from '../storage/scratch';
import type { Request } from './answer';
import { answer } from './answering';
import { addressFile, type Reply } from './residence';

const IDLE_MS = 15 * MINUTE;
const CHECK_MS = 1000;

/** Answers hooks until it is idle, another has taken its place, the store or the bundle is gone, or something is forgotten. */
export async function reside(first: Request): Promise<void> {
  const file = addressFile(first.storage);
  const held = new Map<string, Knowledge>();
  const watched: Sources = {};
  let lastMs = Date.now();

  async function reply(request: Request): Promise<Reply> {
    lastMs = Date.now();
    const lines: string[] = [];
    const found = await answer(request, { log: (line) => lines.push(line), held });
    const paths = [__filename, ...[...held.values()].map(({ tombstones }) => tombstones.path)];
    const { sources } = await withSources(() => Promise.resolve(paths.forEach(noteRead)));
    Object.assign(watched, { ...sources, ...watched });
    return { answer: found, log: lines };
  }

  // One search reads the index, and has V8 compile what the next will need.
  await reply({
    ...first,
    event: { ...first.event, kind: 'prompt', prompt: 'How do we run the tests in this project?' },
  });
  const address = await answerLocally(tmpdir(), async (text) =>
    JSON.stringify(await reply(JSON.parse(text) as Request)),
  );
  const isInCharge = (): boolean => readScratch(file)?.toString() === address;
  writeScratch(file, address);
  await new Promise<void>((resolve) => {
    process.on('SIGTERM', resolve);
    setInterval(() => (isInCharge() && Date.now() - lastMs < IDLE_MS && areUnchanged(watched)) || resolve(), CHECK_MS);
  });
  if (isInCharge()) removeScratch(file);
}
