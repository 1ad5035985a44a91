import type { Command } from 'commander';
import type { Sunwell } from '../app/api';
import { forEachMessage } from './lines';
import type { Options } from './options';
import { printResult } from './output';
import { run } from './run';

export function declareExtract(program: Command): void {
  program
    .command('extract [message...]')
    .description('show what each message would teach; stores nothing')
    .action(run(extract));
}

async function extract(sunwell: Sunwell, { json }: Options, words: string[]): Promise<void> {
  const onFailure = { mode: 'general', facts: [], observations: [], suggestions: [], goals: [], modelCalls: 0 };
  await forEachMessage(words.join(' '), { json, onFailure }, async (text, stopSignal) => {
    const report = await sunwell.extract(text, stopSignal());
    const lines = [
      ...report.facts.map((fact) => `fact (${fact.scope}): ${fact.text}`),
      ...report.observations.map(({ source, text }) => `${source === 'stated' ? 'wish' : 'inferred'}: ${text}`),
      ...report.goals.map((goal) => `goal: ${goal.text}`),
      ...report.suggestions.map((suggestion) => `suggestion: ${suggestion.text}`),
    ];
    printResult(
      json,
      report,
      [`mode: ${report.mode}`, ...(lines.length > 0 ? lines : ['nothing to learn'])].join('\n'),
    );
  });
}
