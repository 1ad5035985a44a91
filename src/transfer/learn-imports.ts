import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chatOf } from '../archive/cutting';
import { isPending, type Turn } from '../archive/session';
import { type Problem, problemOf, refusal } from '../base/problem';
import { MINUTE, oldestFirst } from '../base/time';
import type { Knowledge } from '../knowledge/knowledge';
import { embedNewFacts, indexArchive } from '../knowledge/searching';
import type { Services } from '../knowledge/services';
import type { Learner, Queue } from '../learning/learner';
import { restingProblem } from '../learning/retries';
import { tryLease } from '../storage/locks';
import { waitingIn } from './import-queue';
import { LaterEndings } from './later-endings';
import type { Watch } from './plan';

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
const EMBEDDED_AT_ONCE = 128;
const BETWEEN_EMBEDDINGS_MS = 100;

/** The editor starts afresh whenever a history grows, and should not read the same retractions each time. */
const unfinished = new WeakMap<Learner, LaterEndings>();

/** The turns of one chat in one log that are still to be learned, in the order in which they were said. */
interface Stretch {
  knowledge: Knowledge;
  log: string;
  ids: string[];
  /** When the last of its chat's was said. */
  chat: { lastAt: string };
}

/**
 * Takes the newest chat first, since that is the likeliest to matter. It runs beside the worker and not in it, so that
 * no live turn, and nobody who waits for one, stands behind an import.
 */
export async function learnImports(services: Services, learner: Learner, options: Options): Promise<ImportLearning> {
  const state: ImportLearning = { read: 0, waiting: 0 };
  const projects = await services.everywhere();
  const stretches = await waitingStretches(projects, (problem) => (state.problem = problem));
  if (stretches.length === 0) return state;
  state.waiting = stretches.reduce((sum, { ids }) => sum + ids.length, 0);
  const report = (): void => options.onProgress(state.read, state.read + state.waiting);
  report();

  const { signal } = options;
  const endings = unfinished.get(learner) ?? new LaterEndings(services);
  unfinished.set(learner, endings);
  const queue: Queue = {
    isDue: isPending,
    overtaking: (...step) => endings.plan(projects, ...step),
    async mayGoOn(signal) {
      for (;;) {
        if (!(await options.isCurrent())) throw refusal("The user or the project's memory was switched.");
        if ((await services.knowledge.privacy.read()).isPaused) throw refusal('Learning is paused.');
        if (!options.yieldsToChats || !(await isChatting(services.knowledge))) return true;
        await setTimeout(LOOK_AGAIN_MS, undefined, { signal });
      }
    },
  };
  // The worker embeds for the open project alone, and an agent may ask about any. Failing that, keywords do.
  const embed = async (work: (interruption: AbortSignal) => Promise<unknown>): Promise<unknown> =>
    (await queue.mayGoOn(signal)) && services.scheduler.inBackground(work, signal).catch(() => signal.throwIfAborted());
  const others = new Set(stretches.map(({ knowledge }) => knowledge).filter((one) => one !== projects[0]));
  const release = await tryLease(join(services.storage, 'learning-imports'));
  try {
    if (!release) throw refusal('Another window is learning from imports.');
    const resting: Turn[] = [];
    for (const { knowledge, log, ids } of stretches) {
      for (const [index, id] of ids.entries()) {
        if (index % READ_AHEAD === 0 && (await queue.mayGoOn(signal)))
          await learner.readAhead(knowledge, log, ids.slice(index, index + READ_AHEAD), signal);
        const factsBefore = await knowledge.facts.inForce();
        const rests = await services.scheduler.inBackground(
          (interruption) => learner.learn(knowledge, { id, session: log }, queue, interruption),
          signal,
        );
        if ((await knowledge.facts.inForce()) !== factsBefore) {
          if (others.has(knowledge)) await embed((stop) => embedNewFacts({ ...services, knowledge }, stop));
          await options.onNewFacts();
        }
        if (rests) {
          resting.push(rests);
          continue;
        }
        state.read++;
        state.waiting--;
        report();
      }
      // A chat stays in the archive. A file's paragraphs are of no further use, and what they taught has its quotes.
      await knowledge.sessions.removeTurns(log, (turn) => !isPending(turn) && turn.imported?.from !== 'chat');
    }
    state.problem ??= restingProblem(resting);
    unfinished.delete(learner);
    for (const knowledge of others) {
      // False also says that another process is at it.
      while ((await embed((stop) => indexArchive({ ...services, knowledge }, stop, EMBEDDED_AT_ONCE))) === false)
        await setTimeout(BETWEEN_EMBEDDINGS_MS, undefined, { signal });
    }
  } catch (error) {
    if (!signal.aborted) state.problem = problemOf(error);
  } finally {
    await release?.();
  }
  return state;
}

/** A damaged log holds up no other. */
async function waitingStretches(
  projects: readonly Knowledge[],
  onProblem: (problem: Problem) => void,
): Promise<Stretch[]> {
  const stretches = new Map<string, Stretch>();
  const chats = new Map<string, Stretch['chat']>();
  for (const [project, knowledge] of projects.entries()) {
    await knowledge.sessions.settleImports();
    for (const log of await knowledge.sessions.waitingImports()) {
      for (const turn of await waitingIn(knowledge, log).catch((error: unknown) => (onProblem(problemOf(error)), []))) {
        const key = `${project} ${chatOf(turn)}`;
        const chat = chats.get(key) ?? { lastAt: turn.at };
        if (turn.at > chat.lastAt) chat.lastAt = turn.at;
        const stretch = stretches.get(key + log) ?? { knowledge, log, ids: [], chat };
        stretch.ids.push(turn.id);
        chats.set(key, chat);
        stretches.set(key + log, stretch);
      }
    }
  }
  return [...stretches.values()].sort((a, b) => oldestFirst({ at: b.chat.lastAt }, { at: a.chat.lastAt }));
}

async function isChatting({ sessions }: Knowledge): Promise<boolean> {
  // Either way round, since the system's clock may have been set back.
  return Math.abs(Date.now() - (await sessions.lastWrittenMs())) < QUIET_MS;
}
