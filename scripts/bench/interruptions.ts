import { setTimeout as sleep } from 'node:timers/promises';
import type { Sunwell } from '../../src/app/api';
import { quantile, round, withFreshSunwell } from '../eval/harness';
import { QUESTIONS } from '../eval/questions';
import type { BenchOptions } from './options';
import { type TimedTurn, Traffic } from './traffic';

const SAMPLES = 5;
/** Just after a request has reached Ollama is the worst moment to need the model. */
const HEAD_START_MS = 100;
const GIVE_UP_MS = 60_000;
const FACTS = 'My editor is Helix, my shell is fish, my dog is called Brisa, we use Postgres and I play the cello.';
/** Long enough that reading the chat again would show. */
const OPENING = `Summarise this:\n\`\`\`\n${QUESTIONS.join('\n')}\n\`\`\``;

/** Sends messages just after a background request has started: after the first, then after the second, and so on. */
export async function benchInterruptions(options: BenchOptions): Promise<object> {
  const { host, model, extractionModel = model, detail } = options;
  const traffic = new Traffic(2);

  async function whileBusy(name: string, requests: number): Promise<void> {
    const signal = AbortSignal.timeout(GIVE_UP_MS);
    for (let seen = 0; seen < requests; seen++) await traffic.nextBackgroundRequest(name, signal);
    await sleep(HEAD_START_MS);
  }

  async function measure(sunwell: Sunwell): Promise<object> {
    const session = sunwell.newSession();
    const questions = [...QUESTIONS];
    async function sample(before: (requests: number) => Promise<unknown>): Promise<TimedTurn[]> {
      const turns: TimedTurn[] = [];
      while (turns.length < SAMPLES) {
        await sunwell.preload({ session });
        await before(turns.length + 1);
        turns.push(await traffic.timeTurn(sunwell, session, questions.shift() ?? ''));
      }
      detail(turns.map(({ firstTokenMs, readingMs }) => [firstTokenMs, readingMs].map(Math.round)));
      return turns;
    }

    await traffic.timeTurn(sunwell, session, OPENING);
    const idle = await sample(() => Promise.resolve());
    const learning = await sample(async (requests) => {
      await traffic.timeTurn(sunwell, session, FACTS);
      await whileBusy(extractionModel, requests);
    });
    // The history holds a message without its attachment, and so has to be read anew from there.
    const attachments = [{ label: 'notes.txt', text: 'Nothing yet.' }];
    const warming = await sample(async (requests) => {
      await traffic.timeTurn(sunwell, session, OPENING, attachments);
      await whileBusy(model, 1 + (requests % 2));
    });

    const extra = (turns: TimedTurn[], time: (turn: TimedTurn) => number): number =>
      round(Math.max(...turns.map(time)) - quantile(idle.map(time), 0.5), 0);
    return {
      extractionModel,
      idleFirstTokenMs: round(quantile(idle.map(untilFirstToken), 0.5), 0),
      learningExtraMs: extra(learning, untilFirstToken),
      // What warming has yet to read, the reply would have had to read without it too.
      warmingExtraMs: extra(warming, ({ firstTokenMs, readingMs }) => firstTokenMs - readingMs),
    };
  }

  const settings = { host, model, extractionModel };
  return withFreshSunwell(settings, measure, { waitsForLearning: false }).finally(() => traffic.restore());
}

function untilFirstToken({ firstTokenMs }: TimedTurn): number {
  return firstTokenMs;
}
