import type { Command } from 'commander';
import type { Sunwell } from '../app/api';
import { count } from '../base/text';
import type { Options } from './options';
import { printReport, warn, withProgress } from './output';
import { resultAsText } from './result-text';
import { run } from './run';
import { indexArchive } from './search';

export function declareImports(program: Command): void {
  program
    .command('import <path...>')
    .description(
      'take an export or a chat history (also zipped or as a folder), an agent’s transcript, rules such as AGENTS.md, an identity in YAML, or a .txt file with one fact a line',
    )
    .option('--dry-run', 'show what the file holds, and store nothing')
    .option('--no-learn', 'queue the messages, and leave them to the editor or to "learn"')
    .option('--keep-apart', 'keep the project that an export was made in under its own path, not in this one')
    .action(run(importFile));
  program
    .command('learn')
    .description('learn from the imported messages that are waiting')
    .option('--discard', 'drop them instead')
    .action(run(learnImports));
}

async function importFile(
  sunwell: Sunwell,
  { json, dryRun, learn, keepApart }: Options & { dryRun?: boolean; learn: boolean; keepApart?: boolean },
  paths: string[],
): Promise<void> {
  let hasMessages = false;
  for (const path of paths) {
    const preview = await withProgress('Reading', (watch) => sunwell.previewImport(path, watch));
    if (dryRun) {
      printReport(json, [`It holds ${preview.title}.`, ...preview.lines].join('\n'));
      continue;
    }
    const result = await withProgress('Importing', (watch) => preview.accept({ ...watch, keepsApart: keepApart }));
    printReport(json, resultAsText(result));
    hasMessages ||= preview.kind === 'messages';
  }
  if (dryRun) return;
  if (learn && hasMessages) await learnWaiting(sunwell);
  if (learn) await indexArchive(sunwell);
  // The facts are safe by now; this embeds them, so that the first question need not go by keywords.
  await sunwell.settle();
}

async function learnImports(sunwell: Sunwell, { json, discard }: Options & { discard?: boolean }): Promise<void> {
  if (discard) return printReport(json, `Dropped ${count(await sunwell.discardImports(), 'imported message')}.`);
  const { read, waiting } = await learnWaiting(sunwell);
  await indexArchive(sunwell);
  await sunwell.settle();
  printReport(json, `Read ${count(read, 'imported message')}.`, { read, waiting });
}

export async function learnWaiting(sunwell: Sunwell): Promise<{ read: number; waiting: number }> {
  const { read, waiting, problem } = await withProgress('Learning', (watch) => sunwell.learnImports(watch));
  if (problem)
    warn({
      ...problem,
      message: `Learning is pending (${waiting}); "sunwell learn" goes on with it. ${problem.message}`,
    });
  return { read, waiting };
}
