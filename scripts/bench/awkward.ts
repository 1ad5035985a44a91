import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withoutStyle } from '../../src/transfer/marked-block';
import { asData } from '../../src/base/chat';
import { LIMITS } from '../../src/base/limits';
import { problemOf } from '../../src/base/problem';
import { redact } from '../../src/base/redaction';
import { namesIn, terms } from '../../src/base/terms';
import { sentences } from '../../src/base/text';
import { estimateTokens } from '../../src/base/tokens';
import { ownProse } from '../../src/archive/own-prose';
import { forgetRequest, isOffTheRecord } from '../../src/learning/plain-commands';
import { inferObservations } from '../../src/learning/signals';
import { openSunwell, round } from '../eval/harness';
import { awkwardInputs, IMPORTED_AS } from './awkward-inputs';
import type { BenchOptions } from './options';

type Work = (text: string) => unknown;

const SMALL_BYTES = LIMITS.messageBytes / 8;

const FUNCTIONS: Record<string, Work> = {
  'prose filter': ownProse,
  redactor: (text) => redact(text),
  'prompt escaping': asData,
  'marked blocks': withoutStyle,
  terms,
  names: (text) => namesIn(text),
  sentences,
  'token estimate': estimateTokens,
  'plain commands': (text) => [forgetRequest(text), isOffTheRecord(ownProse(text))],
  signals: (text) => inferObservations(ownProse(text), { followsReply: true }),
};

/** Each function's slowest awkward input at 256 KB, and that input at 32 KB. Linear is a ratio of 8, quadratic of 64. */
export async function benchAwkward(options: BenchOptions): Promise<object> {
  const folder = mkdtempSync(join(tmpdir(), 'sunwell-bench-'));
  const sunwell = openSunwell(join(folder, 'store'), { host: options.host });
  const importers = Object.entries(IMPORTED_AS).map(([format, fileOf]): [string, Work] => [
    `import of ${format}`,
    async (text) => {
      const [name, content] = fileOf(text);
      writeFileSync(join(folder, name), content);
      await sunwell.previewImport(join(folder, name)).catch((error: unknown) => {
        // A refusal is a result too.
        if (problemOf(error).kind === 'unexpected') throw error;
      });
    },
  ]);
  try {
    const [large, small] = [awkwardInputs(LIMITS.messageBytes), new Map(awkwardInputs(SMALL_BYTES))];
    const results: object[] = [];
    for (const [name, work] of [...Object.entries(FUNCTIONS), ...importers]) {
      let worst = { input: '', text: '', ms: -1 };
      for (const [input, text] of large) {
        const ms = await time(work, text, 1);
        options.detail({ name, input, ms: round(ms, 1) });
        if (ms > worst.ms) worst = { input, text, ms };
      }
      const [msAt256, msAt32] = [await time(work, worst.text, 3), await time(work, small.get(worst.input) ?? '', 3)];
      const ratio = round(msAt256 / msAt32, 1);
      results.push({ name, worstInput: worst.input, msAt256: round(msAt256, 1), msAt32: round(msAt32, 1), ratio });
    }
    return { inputs: large.length, results };
  } finally {
    await sunwell.dispose();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The least of some runs, in processor time, which other work on the machine disturbs least. */
async function time(work: Work, text: string, runs: number): Promise<number> {
  let least = Infinity;
  for (let run = 0; run < runs; run++) {
    const start = process.cpuUsage();
    await work(text);
    const { user, system } = process.cpuUsage(start);
    least = Math.min(least, (user + system) / 1000);
  }
  return least;
}
