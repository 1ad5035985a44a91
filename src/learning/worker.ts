import { join } from 'node:path';
import { isResting, type Turn } from '../archive/session';
import { messageOf, type Problem, problemOf } from '../base/problem';
import { MINUTE } from '../base/time';
import type { Knowledge } from '../knowledge/knowledge';
import { expireProposals } from '../knowledge/proposals';
import { embedNewFacts, indexArchive } from '../knowledge/searching';
import { type Services, upToDate } from '../knowledge/services';
import { signCandidates } from '../persona/commit-exemplars';
import { ReplyScorer } from '../persona/score-replies';
import { tryLease } from '../storage/locks';
import type { Activity } from '../style/digest-triggers';
import { digestWhereDue } from './digest';
import { type LearnedListener, Learner, type Queue } from './learner';
import { MOST_CHARACTERS } from '../archive/own-prose';

export interface WorkerHooks {
  onLearned: LearnedListener;
  /** The pending count, the problem or the identity may have changed. */
  onProgress(): void;
  /** Work has started, or with `false`, all that can be done now is done. */
  onBusy(isBusy: boolean): void;
  activity(): Promise<Activity>;
}

/** How soon to look again after an outage, or while another window holds the lease. */
const RETRY_MS = 5000;
/** A long history is embedded in steps, so that no new turn, and nobody who waits for one, stands behind it. */
const PASSAGES_A_PASS = 128;

/** Does the work after replies: learns pending turns, embeds new facts, digests when due, scores replies, indexes the archive. */
export class Worker {
  /** What kept the last pass from finishing. */
  problem: Problem | undefined;
  readonly learner: Learner;
  /** The resting turns that have had their try in this run. */
  private readonly rested = new Map<string, Turn>();
  private running: Promise<void> | undefined;
  private isWanted = false;
  private hasCaughtUp = false;
  private isArchiveBehind = false;
  private retry: NodeJS.Timeout | undefined;
  private readonly stopping = new AbortController();
  private readonly scorer: ReplyScorer;

  constructor(
    private readonly services: Services,
    private readonly hooks: WorkerHooks,
  ) {
    this.learner = new Learner(services);
    this.scorer = new ReplyScorer(services);
  }

  /** Resolves when all that can be done now is done. Never rejects. */
  wake(): Promise<void> {
    this.isWanted = true;
    this.running ??= this.run();
    return this.running;
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    clearTimeout(this.retry);
    await this.running;
  }

  private async run(): Promise<void> {
    // Lets `wake` note that a run is under way before this one can end.
    await Promise.resolve();
    this.hooks.onBusy(true);
    this.rested.clear();
    while (this.isWanted && !this.stopping.signal.aborted) {
      this.isWanted = false;
      clearTimeout(this.retry);
      const before = this.problem?.message;
      const isFinished = await this.pass().catch((error: unknown) => this.note(error));
      if (isFinished) this.problem = undefined;
      const waitMs = isFinished && !this.isArchiveBehind ? this.soonestRetryMs() : RETRY_MS;
      if (waitMs && !this.stopping.signal.aborted) this.retry = setTimeout(() => void this.wake(), waitMs).unref();
      if (this.problem?.message !== before) this.hooks.onProgress();
    }
    this.running = undefined;
    if (!this.stopping.signal.aborted) this.hooks.onBusy(false);
  }

  private soonestRetryMs(): number | undefined {
    const waits = [...this.rested.values()].map((turn) => this.learner.retries.waitMs(turn));
    return waits.length > 0 ? Math.max(MINUTE, Math.min(...waits)) : undefined;
  }

  private async pass(): Promise<boolean> {
    const { knowledge, clock } = await upToDate(this.services);
    this.isArchiveBehind = false;
    await knowledge.sessions.tidy(clock.now());
    if ((await knowledge.privacy.read()).isPaused) return true;
    const steps = [
      await this.learnPending(knowledge),
      await this.catchUp(),
      await this.inBackground(async (signal) => embedNewFacts(await upToDate(this.services), signal)),
      await this.inBackground((signal) => this.digest(signal)),
      await this.inBackground((signal) => this.growPersona(signal)),
      await this.inBackground((signal) => this.indexArchive(signal)),
    ];
    await expireProposals(knowledge, clock.now());
    return steps.every(Boolean);
  }

  /** Opening another folder closes the window in which the user last spoke, perhaps before that was learned. */
  private async catchUp(): Promise<boolean> {
    if (this.hasCaughtUp) return true;
    const results: boolean[] = [];
    for (const knowledge of await this.services.elsewhere()) {
      // A workspace whose files cannot be read reports that itself, when it is opened.
      results.push(await this.learnPending(knowledge).catch(() => true));
    }
    this.hasCaughtUp = results.every(Boolean);
    return this.hasCaughtUp;
  }

  private async learnPending(knowledge: Knowledge): Promise<boolean> {
    const { sessions, folders } = knowledge;
    if ((await sessions.pending()).turns.length === 0) return true;
    const release = await tryLease(join(folders.workspace, 'learning'));
    if (!release) return false;
    try {
      return await this.inBackground(async (signal) => {
        // Wishes need no model, so neither an outage nor a slow answer on an earlier turn holds them up.
        for (const turn of (await sessions.pending()).turns) await this.learn(knowledge, turn, 'nothing', signal);
        const slowLast = (await sessions.pending()).turns.toSorted((a, b) => Number(isSlow(a)) - Number(isSlow(b)));
        for (const turn of slowLast) await this.learn(knowledge, turn, 'styles', signal);
      });
    } finally {
      await release();
    }
  }

  private async learn(knowledge: Knowledge, turn: Turn, stage: Turn['learned'], signal: AbortSignal): Promise<void> {
    const queue: Queue = {
      isDue: ({ learned }) => learned === stage,
      mayGoOn: async () => !(await knowledge.privacy.read()).isPaused,
      hasRested: ({ id }) => this.rested.has(id),
      onLearned: this.hooks.onLearned,
    };
    const resting = await this.learner.learn(knowledge, turn, queue, signal);
    if (resting) this.rested.set(resting.id, resting);
  }

  private async digest(signal: AbortSignal): Promise<void> {
    const settings = this.services.settings();
    if (!settings['identity.enabled'] || !settings['identity.digest.enabled']) return;
    if (await digestWhereDue(await upToDate(this.services), await this.hooks.activity(), signal))
      this.hooks.onProgress();
  }

  private async growPersona(signal: AbortSignal): Promise<void> {
    if (!this.services.settings()['persona.enabled']) return;
    const hasScored = await this.scorer.run(signal);
    if ((await signCandidates(await upToDate(this.services))) || hasScored) this.hooks.onProgress();
  }

  /** A failure is no problem to show: a search goes by what there is, and the next pass tries again. */
  private async indexArchive(signal: AbortSignal): Promise<void> {
    if (this.isWanted) return;
    this.isArchiveBehind = !(await indexArchive(this.services, signal, PASSAGES_A_PASS).catch((error: unknown) => {
      signal.throwIfAborted();
      this.services.log(`The archive is not fully indexed: ${messageOf(error)}`);
      return true;
    }));
  }

  /** False if the work failed. */
  private inBackground(work: (signal: AbortSignal) => Promise<void>): Promise<boolean> {
    return this.services.scheduler.inBackground(work, this.stopping.signal).then(
      () => true,
      (error: unknown) => this.note(error),
    );
  }

  private note(error: unknown): false {
    if (this.stopping.signal.aborted) return false;
    const problem = problemOf(error);
    if (problem.message !== this.problem?.message) this.services.log(`Background work is waiting: ${problem.message}`);
    this.problem = problem;
    return false;
  }
}

/** Such a turn must not hold up later ones. What it teaches still counts from when it was said. */
function isSlow(turn: Turn): boolean {
  return isResting(turn) || turn.text.length > MOST_CHARACTERS;
}
