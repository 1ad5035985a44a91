import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Access } from '../app/access';
import type { Person } from '../app/person';
import { isResting, type Turn } from '../archive/session';
import { type Problem, problemOf, refusal } from '../base/problem';
import { MINUTE } from '../base/time';
import type { Knowledge } from '../knowledge/knowledge';
import { tryLease } from '../storage/locks';
import { waitingIn } from '../transfer/import-queue';
import type { Watch } from '../transfer/plan';
import { learnTurn } from './learn-turn';
import { restingProblem } from './retries';

export interface ImportLearning {
  /** How many messages were read this time, and how many still wait. */
  read: number;
  waiting: number;
  /** Why some still wait. */
  problem?: Problem;
}

type Options = Required<Watch> & { yieldsToChats?: boolean };

/** A request between two turns of a chat would push that chat out of Ollama's cache, and slow its next reply. */
const QUIET_MS = 3 * MINUTE;
const LOOK_AGAIN_MS = 5000;

/** Runs beside the worker and not in it, so that no live turn, and nobody who waits for one, stands behind an import. */
export async function learnImports(access: Access, options: Options): Promise<ImportLearning> {
  const person = await access.person();
  const state: ImportLearning = { read: 0, waiting: 0 };
  const logs: { knowledge: Knowledge; log: string }[] = [];
  for (const knowledge of await person.everywhere()) {
    for (const log of await knowledge.sessions.imports()) {
      try {
        state.waiting += (await waitingIn(knowledge, log)).length;
        logs.push({ knowledge, log });
      } catch (error) {
        // A damaged log holds up no other.
        state.problem = problemOf(error);
      }
    }
  }
  if (logs.length === 0) return state;
  const report = (): void => options.onProgress(state.read, state.read + state.waiting);
  report();

  const release = await tryLease(join(person.storage, 'learning-imports'));
  try {
    if (!release) throw refusal('Another window is learning from imports.');
    const resting: Turn[] = [];
    for (const { knowledge, log } of logs) {
      for (const { id } of await waitingIn(knowledge, log)) {
        if (!(await learnOne(access, person, { knowledge, log, id }, options))) continue;
        state.read++;
        state.waiting--;
        report();
      }
      const left = await waitingIn(knowledge, log);
      resting.push(...left);
      // What it taught has its quotes, and the rest of the text is of no further use.
      if (left.length === 0) await knowledge.sessions.remove(log);
    }
    state.problem ??= restingProblem(resting);
  } catch (error) {
    if (!options.signal.aborted) state.problem = problemOf(error);
  } finally {
    await release?.();
  }
  if (state.read > 0) await access.changing(() => Promise.resolve());
  return state;
}

/** False if the model's answers were unusable, and the turn still waits. */
async function learnOne(
  access: Access,
  person: Person,
  { knowledge, log, id }: { knowledge: Knowledge; log: string; id: string },
  { signal, yieldsToChats }: Options,
): Promise<boolean> {
  const { retries } = person.worker;
  const factsBefore = await knowledge.facts.inForce();
  let hasFailed = false;
  // From the top again after a reply has interrupted it.
  const isLearned = await person.scheduler.inBackground(async (interruption) => {
    for (;;) {
      interruption.throwIfAborted();
      const turn = (await waitingIn(knowledge, log)).find((waiting) => waiting.id === id);
      if (!turn) return true;
      if (isResting(turn) && (hasFailed || retries.waitMs(turn) > 0)) return false;
      await knowledge.followIsolation();
      if ((await access.person()) !== person) throw refusal("The user or the project's memory was switched.");
      if ((await person.privacy()).isPaused) throw refusal('Learning is paused.');
      if (yieldsToChats && (await isChatting(person))) {
        await setTimeout(LOOK_AGAIN_MS, undefined, { signal: interruption });
        continue;
      }
      hasFailed = !(await learnTurn({ ...person, knowledge }, turn, () => Promise.resolve(), interruption));
      if (hasFailed) retries.noteFailure(turn);
    }
  }, signal);
  if ((await knowledge.facts.inForce()) === factsBefore) return isLearned;
  person.emit({ type: 'state' });
  // It embeds the new fact, so that a later one that repeats or replaces it can find it.
  await person.worker.wake();
  return isLearned;
}

async function isChatting({ knowledge: { sessions } }: Person): Promise<boolean> {
  // Either way round, since the system's clock may have been set back.
  return Math.abs(Date.now() - (await sessions.lastWrittenMs())) < QUIET_MS;
}
