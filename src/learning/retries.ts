import { isResting, type Turn } from '../archive/session';
import type { Problem } from '../base/problem';
import { count } from '../base/text';
import { DAY, MINUTE } from '../base/time';
import type { Uses } from '../knowledge/services';

/** After this many more tries, a turn waits a minute, and twice as long each time. */
const PROMPT_TRIES = 5;

/**
 * When a turn that the model could not answer for is tried again. Nothing is stored, so after a restart each is tried
 * at once, as it is with another model.
 */
export class Retries {
  private readonly failures = new Map<string, { tries: number; atMs: number; models: string }>();

  constructor(private readonly services: Uses<'clock' | 'settings'>) {}

  /** Zero for a turn that can be tried now. */
  waitMs(turn: Turn): number {
    const last = this.lastFailure(turn);
    if (!last || last.tries < PROMPT_TRIES) return 0;
    // Either way round, since the clock may have been set back.
    const passed = Math.abs(this.services.clock.now().getTime() - last.atMs);
    return Math.max(0, Math.min(DAY, MINUTE * 2 ** (last.tries - PROMPT_TRIES)) - passed);
  }

  /** `turn` is as it was before the try. */
  noteFailure(turn: Turn): void {
    if (!isResting(turn)) return;
    const tries = (this.lastFailure(turn)?.tries ?? 0) + 1;
    this.failures.set(turn.id, { tries, atMs: this.services.clock.now().getTime(), models: this.models() });
  }

  private lastFailure({ id }: Turn): { tries: number; atMs: number } | undefined {
    const last = this.failures.get(id);
    return last?.models === this.models() ? last : undefined;
  }

  private models(): string {
    const { host, model, extractionModel } = this.services.settings();
    return JSON.stringify([host, model, extractionModel]);
  }
}

/** Tells of those among these turns that are resting, if any are. */
export function restingProblem(turns: readonly Turn[]): Problem | undefined {
  const resting = turns.filter(isResting);
  const reason = resting.at(-1)?.invalidAnswers.at(-1);
  if (reason === undefined) return undefined;
  return {
    kind: 'model-failed',
    message: `${count(resting.length, 'message')} could not be learned yet: ${reason} Sunwell tries again later, or at once if you choose another extraction model.`,
  };
}
