import { z } from 'zod';
import { count } from '../../base/text';
import { learningModel, loadedTagger } from '../../knowledge/models';
import type { Services } from '../../knowledge/services';
import type { CommandResult } from '../../protocol/events';
import { heading, item, line } from '../../protocol/lines';
import { dryRun } from '../dry-run';
import { CASES } from './cases';
import { caseSchema, type Figure, judge, type Judgement, tally } from './scoring';

const SHOWN: [Figure, string][] = [
  ['factPrecision', 'Facts saved that are right (precision)'],
  ['factRecall', 'Facts found (recall)'],
  ['stylePrecision', 'Wishes saved that are right (precision)'],
  ['styleRecall', 'Wishes found (recall)'],
  ['silence', 'Messages with nothing to learn that were left alone'],
];

/** Runs the project's own cases through the user's extraction model. Stores nothing. */
export async function checkExtraction(
  services: Services,
  onCase: (done: number, total: number) => void,
  signal: AbortSignal,
): Promise<CommandResult> {
  const model = await learningModel(services, signal);
  const hasTagger = (await loadedTagger(services)) !== undefined;
  const cases = z.array(caseSchema).parse(CASES);
  const judgements: Judgement[] = [];
  const times: number[] = [];
  let modelCalls = 0;
  for (const labelled of cases) {
    onCase(times.length, cases.length);
    const report = await services.scheduler.inBackground(async (step) => {
      const started = performance.now();
      const result = await dryRun(services, labelled.text, step);
      times.push(performance.now() - started);
      return result;
    }, signal);
    modelCalls += report.modelCalls;
    judgements.push(...judge(labelled, report));
  }
  const figures = tally(judgements);
  const seconds = times.reduce((sum, time) => sum + time) / times.length / 1000;
  return {
    lines: [
      heading(`${model.name} on ${count(cases.length, 'message')}`),
      ...SHOWN.map(([figure, label]) => {
        const { right, of } = figures[figure] ?? { right: 0, of: 0 };
        return item(`${label}: ${of > 0 ? `${Math.round((right / of) * 100)}%` : 'none saved'}`, `${right} of ${of}`);
      }),
      item(
        `Speed: ${seconds.toFixed(1)} s a message`,
        `${count(modelCalls, 'call')} to the model, loading it included`,
      ),
      ...(hasTagger
        ? []
        : [line('The tagger did not load, so the model read every message alone. Sunwell: Show Log has the cause.')]),
    ],
  };
}
