import { resolve } from 'node:path';
import type { Sunwell } from '../../src/app/api';
import { quantile, ROOT, round, withFreshSunwell } from '../eval/harness';
import { CONVERSATION, teachBackground } from './conversation';
import type { BenchOptions } from './options';
import { Traffic } from './traffic';

const CHATS = 5;
const REPLY = 'That depends on the case, and here is the usual way to go about it. '.repeat(8);

/**
 * The time from a message to its request, and with `--against` as a ratio to another build's. The two take turns. The
 * tagger and the embeddings are real, and only the replies and learning's questions, which come after what is timed, are scripted.
 */
export async function benchOwnWork(options: BenchOptions): Promise<object> {
  const builds = options.against ? [ROOT, resolve(options.against)] : [ROOT];
  const traffic = new Traffic(REPLY);
  const times = builds.map((): number[] => []);
  try {
    await withEach(builds, options, async (windows) => {
      for (let chat = 0; chat < CHATS; chat++) {
        const session = windows[0]?.newSession() ?? '';
        for (const text of CONVERSATION) {
          for (const [index, sunwell] of windows.entries()) {
            times[index]?.push((await traffic.timeTurn(sunwell, session, text)).ownMs);
            await sunwell.settle();
          }
        }
      }
    });
  } finally {
    traffic.restore();
  }
  options.detail(times.map((own) => own.map(Math.round)));
  const [ours, theirs] = times.map((own) => ({
    median: round(quantile(own, 0.5), 1),
    p95: round(quantile(own, 0.95), 1),
  }));
  return {
    turns: times[0]?.length,
    ownWorkMs: ours,
    against: theirs,
    ratioAtP95: ours && theirs && round(ours.p95 / theirs.p95, 2),
  };
}

async function withEach(
  [build, ...others]: string[],
  options: BenchOptions,
  work: (windows: Sunwell[]) => Promise<void>,
): Promise<void> {
  if (!build) return work([]);
  const { host, model, extractionModel = model } = options;
  return withFreshSunwell(
    { host, model, extractionModel, 'chat.warmCache': false, 'identity.digest.enabled': false },
    async (sunwell, folder) => {
      await teachBackground(sunwell, folder, options.facts);
      await withEach(others, options, (windows) => work([sunwell, ...windows]));
    },
    { build },
  );
}
