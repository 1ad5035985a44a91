import { setTimeout as sleep } from 'node:timers/promises';
import type { Sunwell } from '../../src/app/api';
import { quantile, round, withFreshSunwell } from '../eval/harness';
import { QUESTIONS } from '../eval/questions';
import type { BenchOptions } from './main';
import { type TimedTurn, Traffic } from './traffic';

const SAMPLES = 4;
/** Just after a request has reached Ollama is the worst moment to need the model. */
const HEAD_START_MS = 100;
const GIVE_UP_MS = 30_000;
const FACTS = 'I live in Porto, I work at Tessaly, my editor is Helix and my dog is called Brisa.';
const LONG_MESSAGE = `Summarise this:\n\`\`\`\n${QUESTIONS.join('\n')}\n\`\`\``;

/**
 * Sends messages just after background requests have started. The wait is the time to the first token less Ollama's own
 * time for reading that prompt, beyond what the same takes when nothing else is going on.
 */
export async function benchInterruptions({
  host,
  model,
  extractionModel = model,
  detail,
}: BenchOptions): Promise<object> {
  const traffic = new Traffic(2);
  const waitOf = ({ firstTokenMs, readingMs }: TimedTurn): number => firstTokenMs - readingMs;

  async function measure(sunwell: Sunwell): Promise<object> {
    const session = sunwell.newSession();
    const questions = [...QUESTIONS];
    async function sample(before: () => Promise<unknown>): Promise<TimedTurn[]> {
      const turns: TimedTurn[] = [];
      while (turns.length < SAMPLES) {
        await before();
        turns.push(await traffic.timeTurn(sunwell, session, questions.shift() ?? ''));
      }
      detail(turns.map(({ firstTokenMs, readingMs }) => [firstTokenMs, readingMs].map(Math.round)));
      return turns;
    }
    const whileBusy = async (name: string): Promise<void> => {
      await traffic.nextBackgroundRequest(name, AbortSignal.timeout(GIVE_UP_MS));
      await sleep(HEAD_START_MS);
    };

    const idle = await sample(() => sunwell.preload({ session }));
    // A chat that is opened again has all its history to read, so this warming takes whole steps.
    const other = sunwell.newSession();
    await traffic.timeTurn(sunwell, other, LONG_MESSAGE);
    const warming = await sample(async () => {
      await sunwell.settle();
      await Promise.race([whileBusy(model), sunwell.preload({ session: other })]);
    });
    await sunwell.preload({ session });
    await traffic.timeTurn(sunwell, session, FACTS);
    const learning = await sample(() => whileBusy(extractionModel));

    const usual = quantile(idle.map(waitOf), 0.5);
    const longest = (turns: TimedTurn[]): object => ({
      extraWaitMs: round(Math.max(...turns.map(waitOf)) - usual, 0),
      firstTokenMs: round(Math.max(...turns.map(({ firstTokenMs }) => firstTokenMs)), 0),
    });
    return { extractionModel, idle: longest(idle), warming: longest(warming), learning: longest(learning) };
  }

  const settings = { host, model, extractionModel };
  return withFreshSunwell(settings, measure, { waitsForLearning: false }).finally(() => traffic.restore());
}
