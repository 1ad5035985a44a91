import { z } from 'zod';
import type { Receipt } from '../../src/protocol/events';
import { type Run, round, withFreshSunwell } from './harness';

const laterStatements = z.array(z.object({ of: z.number(), text: z.string() }));
const projectSchema = z.object({
  /** All of these hold together. */
  distinct: z.array(z.string()),
  /** Each rewords, or gives another value to, the distinct statement at the position `of`. */
  repeats: laterStatements,
  changes: laterStatements,
});

/** Each project in an empty store, each statement given to `/remember`. */
export async function scoreStatements(lines: unknown[], run: Run): Promise<object> {
  const results: Record<string, boolean[]> = {};
  const count = (figure: string, isRight: boolean, ...texts: (string | undefined)[]): void => {
    (results[figure] ??= []).push(isRight);
    if (!isRight) run.miss(`${figure} ${JSON.stringify(texts)}`);
  };
  let inbox = 0;
  await withFreshSunwell(run.settings, async (sunwell) => {
    const remember = async (text: string): Promise<Receipt[]> =>
      (await sunwell.runCommand(`/remember ${text}`)).receipts ?? [];
    for (const { distinct, repeats, changes } of z.array(projectSchema).parse(lines)) {
      await sunwell.runCommand('/erase confirm');
      const steps: { text: string; of?: number; receipts: Receipt[] }[] = [];
      for (const step of [...distinct.map((text) => ({ text })), ...repeats, ...changes])
        steps.push({ ...step, receipts: await remember(step.text) });
      const saved = steps.map(({ receipts }) => receipts.find(({ outcome }) => outcome === 'saved')?.id);
      const did = (step: number, wanted: Receipt['outcome'], position: number): boolean =>
        steps[step]?.receipts.some(({ id, outcome }) => outcome === wanted && id === saved[position]) ?? false;

      for (const [step, { text, of }] of steps.entries()) {
        if (of === undefined) {
          const culprit = steps.find((other, index) => other.of !== step && did(index, 'retired', step));
          count('kept', saved[step] !== undefined && !culprit, text, culprit?.text);
        } else if (step < distinct.length + repeats.length) {
          count('repeatMerged', did(step, 'strengthened', of) || did(step, 'retired', of), distinct[of], text);
        } else {
          count('changeKept', saved[step] !== undefined, distinct[of], text);
          count('changeRetires', did(step, 'retired', of), distinct[of], text);
        }
      }
      inbox += (await sunwell.sidebar()).inbox.length;
    }
  });
  const shares = Object.entries(results).map(
    ([figure, all]) => [figure, round(all.filter(Boolean).length / all.length)] as const,
  );
  return { projects: lines.length, ...Object.fromEntries(shares), inbox };
}
