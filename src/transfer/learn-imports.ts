import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isArchived } from '../archive/cutting';
import { isPending, type Turn } from '../archive/session';
import { type Problem, problemOf, refusal } from '../base/problem';
import { MINUTE } from '../base/time';
import type { Knowledge } from '../knowledge/knowledge';
import type { Uses } from '../knowledge/services';
import type { Learner, Queue } from '../learning/learner';
import { restingProblem } from '../learning/retries';
import { tryLease } from '../storage/locks';
import { waitingIn } from '../transfer/import-queue';
import type { Watch } from '../transfer/plan';

export interface ImportLearning {
  /** How many messages were read this time, and how many still wait. */
  read: number;
  waiting: number;
  /** Why some still wait. */
  problem?: Problem;
}

interface Options extends Required<Watch> {
  yieldsToChats?: boolean;
  /** Whether the user and the project's memory are still those that this began with. */
  isCurrent(): Promise<boolean>;
  /** It embeds the new fact, so that a later one that repeats or replaces it can find it. */
  onNewFacts(): Promise<void>;
}

/** A request between two turns of a chat would push that chat out of Ollama's cache, and slow its next reply. */
const QUIET_MS = 3 * MINUTE;
const LOOK_AGAIN_MS = 5000;
const READ_AHEAD = 32;

/** Runs beside the worker and not in it, so that no live turn, and nobody who waits for one, stands behind an import. */
export async function learnImports(
  services: Uses<'everywhere' | 'knowledge' | 'scheduler' | 'storage'>,
  learner: Learner,
  options: Options,
): Promise<ImportLearning> {
  const state: ImportLearning = { read: 0, waiting: 0 };
  const logs: { knowledge: Knowledge; log: string }[] = [];
  for (const knowledge of await services.everywhere()) {
    await knowledge.sessions.settleImports();
    for (const log of await knowledge.sessions.waitingImports()) {
      try {
        const { length } = await waitingIn(knowledge, log);
        state.waiting += length;
        if (length > 0) logs.push({ knowledge, log });
      } catch (error) {
        // A damaged log holds up no other.
        state.problem = problemOf(error);
      }
    }
  }
  if (logs.length === 0) return state;
  const report = (): void => options.onProgress(state.read, state.read + state.waiting);
  report();

  const queue: Queue = {
    isDue: isPending,
    async mayGoOn(signal) {
      for (;;) {
        if (!(await options.isCurrent())) throw refusal("The user or the project's memory was switched.");
        if ((await services.knowledge.privacy.read()).isPaused) throw refusal('Learning is paused.');
        if (!options.yieldsToChats || !(await isChatting(services.knowledge))) return true;
        await setTimeout(LOOK_AGAIN_MS, undefined, { signal });
      }
    },
  };
  const release = await tryLease(join(services.storage, 'learning-imports'));
  try {
    if (!release) throw refusal('Another window is learning from imports.');
    const resting: Turn[] = [];
    for (const { knowledge, log } of logs) {
      const ids = (await waitingIn(knowledge, log)).map(({ id }) => id);
      for (const [index, id] of ids.entries()) {
        if (index % READ_AHEAD === 0 && (await queue.mayGoOn(options.signal))) {
          await learner.readAhead(knowledge, log, ids.slice(index, index + READ_AHEAD), options.signal);
        }
        const factsBefore = await knowledge.facts.inForce();
        const rests = await services.scheduler.inBackground(
          (interruption) => learner.learn(knowledge, { id, session: log }, queue, interruption),
          options.signal,
        );
        if ((await knowledge.facts.inForce()) !== factsBefore) await options.onNewFacts();
        if (rests) continue;
        state.read++;
        state.waiting--;
        report();
      }
      resting.push(...(await waitingIn(knowledge, log)));
      // A chat stays in the archive. A file's paragraphs are of no further use, and what they taught has its quotes.
      await knowledge.sessions.removeTurns(log, (turn) => !isPending(turn) && !isArchived(turn));
    }
    state.problem ??= restingProblem(resting);
  } catch (error) {
    if (!options.signal.aborted) state.problem = problemOf(error);
  } finally {
    await release?.();
  }
  return state;
}

async function isChatting({ sessions }: Knowledge): Promise<boolean> {
  // Either way round, since the system's clock may have been set back.
  return Math.abs(Date.now() - (await sessions.lastWrittenMs())) < QUIET_MS;
}
