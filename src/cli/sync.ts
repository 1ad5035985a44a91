import type { Command } from 'commander';
import type { Sunwell } from '../app/api';
import { count } from '../base/text';
import { learnWaiting } from './imports';
import type { Options } from './options';
import { print, printReport, withProgress } from './output';
import { run } from './run';
import { indexArchive } from './search';

export function declareSync(program: Command): void {
  program
    .command('sync')
    .description(
      "read what is new in the connected agents' histories, each chat into its own project, and learn from it",
    )
    .option('--no-learn', 'only make it searchable, and leave the learning to the editor or to "learn"')
    .action(run(sync));
}

async function sync(sunwell: Sunwell, { json, learn }: Options & { learn: boolean }): Promise<void> {
  const { read, report } = await withProgress('Reading', (watch) => sunwell.sync(watch));
  printReport(json, report.join('\n'), { read });
  if (!learn) return;
  const learned = await learnWaiting(sunwell);
  if (learned.read > 0 && !json)
    print(`Learned from ${count(learned.read, 'message')}. "sunwell list" shows what a project has.`);
  await indexArchive(sunwell);
  await sunwell.settle();
}
