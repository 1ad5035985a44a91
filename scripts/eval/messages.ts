import { z } from 'zod';
import { caseSchema, judge, type Judgement, tally } from '../../src/learning/evaluation/scoring';
import { mean, NEVER, quantile, round, type Run, withFreshSunwell } from './harness';

/** Each message on its own, as `sunwell extract` sees it. */
export function scoreMessages(lines: unknown[], run: Run): Promise<object> {
  const cases = z.array(caseSchema).parse(lines);
  return withFreshSunwell(run.settings, async (sunwell) => {
    await sunwell.extract('I use Zig.', NEVER);
    const judgements: Judgement[] = [];
    const times: number[] = [];
    const calls: number[] = [];
    for (const labelled of cases) {
      const started = performance.now();
      const report = await sunwell.extract(labelled.text, NEVER);
      times.push(performance.now() - started);
      calls.push(report.modelCalls);
      const verdicts = judge(labelled, report);
      judgements.push(...verdicts);
      for (const { figure, about } of verdicts.filter(({ isRight }) => !isRight)) {
        run.miss(`${figure} ${labelled.id} ${JSON.stringify(about)} <- ${JSON.stringify(labelled.text.slice(0, 200))}`);
      }
    }
    const figures = Object.entries(tally(judgements)).sort(([a], [b]) => a.localeCompare(b));
    return {
      messages: cases.length,
      ...Object.fromEntries(figures.map(([figure, { right, of }]) => [figure, { share: round(right / of), of }])),
      modelCallsPerMessage: round(mean(calls)),
      meanMs: round(mean(times), 0),
      p95Ms: round(quantile(times, 0.95), 0),
    };
  });
}
