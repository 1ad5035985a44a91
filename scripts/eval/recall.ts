import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { mean, round, type Run, withFreshSunwell } from './harness';

const sourced = z.array(z.object({ text: z.string(), turns: z.array(z.string()) }));
const conversationSchema = z.object({ facts: sourced, questions: sourced });

/** Recall@10: for each question, the share of the turns that it rests on that the ten facts found come from. */
export async function scoreRecall(lines: unknown[], run: Run): Promise<object> {
  const shares: number[] = [];
  for (const { facts, questions } of z.array(conversationSchema).parse(lines)) {
    await withFreshSunwell(run.settings, async (sunwell, storage) => {
      const file = join(storage, 'facts.txt');
      writeFileSync(file, facts.map(({ text }) => text).join('\n'));
      await sunwell.importFile(file);
      await sunwell.settle();
      for (const question of questions) {
        const found = (await sunwell.recall(question.text, 10)).map(({ text }) => text);
        const covered = facts.filter(({ text }) => found.includes(text.trim())).flatMap(({ turns }) => turns);
        const share = mean(question.turns.map((turn) => Number(covered.includes(turn))));
        shares.push(share);
        if (share < 1) run.miss(`${round(share)} ${question.text}`);
      }
    });
  }
  return { questions: shares.length, recallAt10: round(mean(shares)) };
}
