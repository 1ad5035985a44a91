import { join } from 'node:path';
import { type Problem, problemOf } from '../base/problem';
import type { Activity } from '../identity/digest-triggers';
import { approvedEmbedder, type Services } from '../learning/services';
import { isPending, type Turn } from '../memory/session';
import { tryLease } from '../storage/locks';
import { expireSuggestions } from './commit-facts';
import { digestWhereDue } from './digest';
import { type LearnedListener, learnTurn } from './learn-turn';

export interface WorkerHooks {
  onLearned: LearnedListener;
  /** The pending count, the problem or the identity may have changed. */
  onProgress(): void;
  activity(): Promise<Activity>;
}

/** How soon to look again after an outage, or while another window holds the lease. */
const RETRY_MS = 5000;
/** Three invalid answers park a turn, and a forgetting can make it start over. */
const MOST_ATTEMPTS_IN_A_PASS = 5;

/** Does the work after replies: learns pending turns, embeds new facts, digests when due. */
export class Worker {
  /** What kept the last pass from finishing. */
  problem: Problem | undefined;
  private running: Promise<void> | undefined;
  private isWanted = false;
  private retry: NodeJS.Timeout | undefined;
  private readonly stopping = new AbortController();

  constructor(
    private readonly services: Services,
    private readonly hooks: WorkerHooks,
  ) {}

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
    while (this.isWanted && !this.stopping.signal.aborted) {
      this.isWanted = false;
      clearTimeout(this.retry);
      const before = this.problem?.message;
      const isFinished = await this.pass().catch((error: unknown) => this.note(error));
      if (isFinished) this.problem = undefined;
      else if (!this.stopping.signal.aborted) this.retry = setTimeout(() => void this.wake(), RETRY_MS).unref();
      if (this.problem?.message !== before) this.hooks.onProgress();
    }
    this.running = undefined;
  }

  private async pass(): Promise<boolean> {
    const { knowledge, clock } = this.services;
    if ((await this.services.privacy()).isPaused) return true;
    const steps = [
      await this.learnPending(),
      await this.inBackground((signal) => this.embedNewFacts(signal)),
      await this.inBackground((signal) => this.digest(signal)),
    ];
    if (!this.services.settings()['learning.approveFirst']) await expireSuggestions(knowledge, clock.now());
    await knowledge.sessions.tidy(clock.now());
    return steps.every(Boolean);
  }

  private async learnPending(): Promise<boolean> {
    const { sessions, folders } = this.services.knowledge;
    if ((await sessions.pending()).turns.length === 0) return true;
    const release = await tryLease(join(folders.workspace, 'learning'));
    if (!release) return false;
    try {
      let isFinished = true;
      for (const turn of (await sessions.pending()).turns) {
        // In an outage, the wishes of later turns are still learned, since they need no model.
        if (isFinished || turn.learned === 'nothing') isFinished = (await this.learn(turn)) && isFinished;
      }
      return isFinished;
    } finally {
      await release();
    }
  }

  private learn({ id, session }: Turn): Promise<boolean> {
    const { services, hooks } = this;
    return this.inBackground(async (signal) => {
      for (let attempt = 0; attempt < MOST_ATTEMPTS_IN_A_PASS && !(await services.privacy()).isPaused; attempt++) {
        const turn = (await services.knowledge.sessions.read(session)).turns.find((candidate) => candidate.id === id);
        if (turn && turn.learned !== 'all' && !isPending(turn)) await hooks.onLearned(turn, [], true);
        if (!turn || !isPending(turn)) return;
        await learnTurn(services, turn, hooks.onLearned, signal);
      }
    });
  }

  private async embedNewFacts(signal: AbortSignal): Promise<void> {
    const { knowledge, ollamas } = this.services;
    const facts = await knowledge.facts.inForce();
    if (facts.length === 0) return;
    // Without Ollama, recall goes by keywords, and the next pass tries again.
    const embedder = await approvedEmbedder(this.services, await ollamas.catalogue(signal).catch(() => undefined));
    if (!embedder) return;
    const forgettings = await knowledge.forgettings();
    try {
      await knowledge.recall.vectors.fill(facts, embedder, signal);
    } finally {
      if ((await knowledge.forgettings()) !== forgettings)
        await knowledge.recall.vectors.keepOnly(await knowledge.facts.inForce());
    }
  }

  private async digest(signal: AbortSignal): Promise<void> {
    const settings = this.services.settings();
    if (!settings['identity.enabled'] || !settings['identity.digest.enabled']) return;
    if (await digestWhereDue(this.services, await this.hooks.activity(), signal)) this.hooks.onProgress();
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
