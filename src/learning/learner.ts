import { IMPORT_SESSION, isPending, isResting, type Outcome, type Turn } from '../archive/session';
import type { Draft, Knowledge } from '../knowledge/knowledge';
import { planLesson, wishEndingsOf } from '../knowledge/lesson';
import { learningModel, loadedTagger } from '../knowledge/models';
import { comparerFor } from '../knowledge/searching';
import type { Services, Uses } from '../knowledge/services';
import type { Basis } from '../knowledge/terms';
import { PromptTooLong } from '../models/ports';
import { type Findings, InvalidAnswer, noFindings } from './findings';
import { read, type Reading } from './reading';
import { Retries } from './retries';

export type LearnedListener = (turn: Turn, outcomes: readonly Outcome[], isFinal: boolean) => Promise<void>;

type Overtaking = (draft: Draft, outcomes: Outcome[]) => Promise<Outcome[]>;

/** What differs between the turns of chats and those of imports. */
export interface Queue {
  /** Whether the turn still has a step to take here. */
  isDue(turn: Turn): boolean;
  /** Asked before each step. It may wait, or refuse. */
  mayGoOn(signal: AbortSignal): Promise<boolean>;
  /** Whether a turn that rests has had its try. */
  hasRested?(turn: Turn): boolean;
  onLearned?: LearnedListener;
  /** For turns that are learned out of order: plans how the same commit ends what has been taken back since. */
  overtaking?(knowledge: Knowledge, turn: Turn, findings: Findings, signal: AbortSignal): Promise<Overtaking>;
}

/** Learns the turns that wait in a log, which is the queue: a turn waits until a final `learned` record follows it. */
export class Learner {
  readonly retries: Retries;
  /** Kept between a turn's two steps, so that it is tagged once. */
  private readonly readings = new Map<string, { of: string; reading: Reading }>();

  constructor(private readonly services: Services) {
    this.retries = new Retries(services);
  }

  /**
   * Takes a turn on for as long as it is due, again after an invalid answer or a forgetting. Gives it if it rests:
   * it then had one try at most.
   */
  async learn(
    project: Knowledge,
    { id, session }: Pick<Turn, 'id' | 'session'>,
    queue: Queue,
    signal: AbortSignal,
  ): Promise<Turn | undefined> {
    let hasFailed = false;
    while (await queue.mayGoOn(signal)) {
      signal.throwIfAborted();
      const knowledge = await project.current();
      const basis = await knowledge.basis();
      const { turns } = await knowledge.sessions.read(session);
      const position = turns.findIndex((turn) => turn.id === id);
      const turn = turns[position];
      if (!turn || !isPending(turn)) this.readings.delete(id);
      if (!turn || !queue.isDue(turn)) break;
      if (isResting(turn) && (hasFailed || queue.hasRested?.(turn) || this.retries.waitMs(turn) > 0)) {
        // No more receipts will come for now.
        if (hasFailed) await queue.onLearned?.(turn, [], true);
        return turn;
      }
      const services = { ...this.services, knowledge };
      const started = performance.now();
      const reading = await this.readOnce(services, turn, turns.slice(0, position), signal);
      if (reading.secrets.length > 0) {
        await knowledge.sessions.redact(session, reading.secrets);
        await knowledge.archive.index.prune();
      }

      const findings = await nextFindings(services, turn, reading, signal);
      hasFailed = !findings;
      if (!findings) {
        this.retries.noteFailure(turn);
        continue;
      }
      const isFinal = !reading.rest || turn.learned !== 'nothing';
      const overtake = await queue.overtaking?.(knowledge, turn, findings, signal);
      const outcomes = await commitStep(services, turn, { findings, isFinal, basis, overtake }, signal);
      for (const note of findings.notes) services.log(`Turn ${id}: ${note}`);
      if (outcomes) await queue.onLearned?.(turn, outcomes, isFinal);
      if (!outcomes || !isFinal || turn.imported) continue;
      await services.telemetry.record(session, services.clock.now(), {
        event: 'extraction',
        milliseconds: Math.round(performance.now() - started),
        facts: findings.facts.length,
        observations: new Set([...reading.immediate.observations, ...findings.observations]).size,
      });
    }
    return undefined;
  }

  /** Reads turns that are about to be learned, all at once, so that the tagger can take them in batches. */
  async readAhead(knowledge: Knowledge, session: string, ids: readonly string[], signal: AbortSignal): Promise<void> {
    if (!(await loadedTagger(this.services))) return;
    const services = { ...this.services, knowledge };
    const { turns } = await knowledge.sessions.read(session);
    const readings = turns.flatMap((turn, position) =>
      ids.includes(turn.id) ? [this.readOnce(services, turn, turns.slice(0, position), signal)] : [],
    );
    // One that fails is read again, and reported, when its turn comes.
    await Promise.allSettled(readings);
  }

  private async readOnce(services: Services, turn: Turn, earlier: Turn[], signal: AbortSignal): Promise<Reading> {
    const of = JSON.stringify([turn.text, turn.proposal, services.settings(), services.tagger.isLoaded]);
    const kept = this.readings.get(turn.id);
    const reading = kept?.of === of ? kept.reading : await read(services, turn, earlier, signal);
    this.readings.set(turn.id, { of, reading });
    return reading;
  }
}

/**
 * The first step learns what needs no model, and for most turns that is all. The second throws when the model cannot
 * be had, and gives nothing if its answer is unusable. Either way the turn stays pending.
 */
async function nextFindings(
  services: Uses<'expectedPrompt' | 'knowledge' | 'log' | 'ollamas'>,
  turn: Turn,
  { immediate, rest }: Reading,
  signal: AbortSignal,
): Promise<Findings | undefined> {
  if (turn.learned === 'nothing') return immediate;
  try {
    return (await rest?.({ model: () => learningModel(services, signal), signal })) ?? noFindings();
  } catch (error) {
    if (!(error instanceof InvalidAnswer || error instanceof PromptTooLong)) throw error;
    services.log(`Turn ${turn.id}: ${error.message}`);
    const record = { type: 'invalid-answer', turn: turn.id, reason: error.message } as const;
    if (!isResting(turn)) await services.knowledge.sessions.append(turn.session, record);
    return undefined;
  }
}

/** Marks the step in the log. Doing it twice changes nothing. Gives nothing when what it rests on no longer stands. */
async function commitStep(
  services: Uses<'knowledge' | 'log' | 'ollamas' | 'tagger'>,
  turn: Turn,
  { findings, isFinal, basis, overtake }: { findings: Findings; isFinal: boolean; basis: Basis; overtake?: Overtaking },
  signal: AbortSignal,
): Promise<Outcome[] | undefined> {
  const { knowledge } = services;
  const origin = turn.imported ? { ...turn, session: IMPORT_SESSION } : turn;
  const comparer = comparerFor(services, await loadedTagger(services), signal);
  const write = await planLesson(comparer, knowledge.observations, findings, origin);
  // An interruption leaves the search for neighbours without its embedding.
  if (findings.facts.length + findings.retractions.length > 0) signal.throwIfAborted();
  const step = async (draft: Draft): Promise<Outcome[] | undefined> => {
    const logged = (await knowledge.sessions.read(turn.session)).turns.find(({ id }) => id === turn.id);
    // Another window has it, if this one lost its lease while it was asleep.
    if (logged?.learned !== turn.learned) return undefined;
    const written = await write(draft);
    const outcomes = ((await overtake?.(draft, written)) ?? written).filter(
      ({ id, outcome }) => !logged.outcomes.some((earlier) => earlier.id === id && earlier.outcome === outcome),
    );
    const { notes } = findings;
    const ends = endsOf(turn, findings);
    await knowledge.sessions.append(turn.session, { type: 'learned', turn: turn.id, outcomes, notes, isFinal, ends });
    return outcomes;
  };
  return knowledge.commit(step, { basis, isUnasked: true, otherwise: () => undefined });
}

function endsOf({ learned }: Turn, findings: Findings): Turn['ends'] {
  if (findings.retractions.length + wishEndingsOf(findings).length === 0) return undefined;
  if (learned !== 'nothing') return 'by-model';
  return findings.retractions.some(({ isFaint }) => !isFaint) ? 'clearly' : 'by-name';
}
