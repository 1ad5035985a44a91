import { join } from 'node:path';
import type { Command } from 'commander';
import { problemOf } from '../base/problem';
import { count, oneLine } from '../base/text';
import { type Check, failure } from '../protocol/checks';
import { dataFolder } from '../storage/data-folder';
import { attempt } from './lines';
import { openSunwell, type Options } from './options';
import { printResult } from './output';

const MARKS = { ok: 'ok', warning: 'warning', failed: 'FAILED' };
const NEED_NO_STORE: readonly Check['name'][] = ['ollama', 'models', 'encoder'];

export function declareDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check the store, its safety copy, Ollama, the models, the encoder and the agents; changes nothing')
    // Not through `run`, whose offer of a link registers the project.
    .action((_, command: Command) => {
      const options = command.optsWithGlobals<Options>();
      return attempt(options, async () => report(options.json, await checksOf(options)));
    });
}

async function checksOf(options: Options): Promise<Check[]> {
  try {
    return await diagnose(options);
  } catch (error) {
    // The editor's pointer or settings are damaged, which stops every other command.
    const { kind, message } = problemOf(error);
    if (kind !== 'storage') throw error;
    const rest = await diagnose({ ...options, storage: join(dataFolder(), 'no store') });
    return [
      { name: 'store', ...failure(message, 'Open Sunwell in the editor, which writes the file again.') },
      ...rest.filter(({ name }) => NEED_NO_STORE.includes(name)),
    ];
  }
}

async function diagnose(options: Options): Promise<Check[]> {
  const sunwell = await openSunwell({ ...options, allow: undefined });
  return sunwell.diagnose().finally(() => sunwell.dispose());
}

function report(json: boolean | undefined, checks: readonly Check[]): void {
  const [failed = 0, warned = 0] = ['failed', 'warning'].map(
    (wanted) => checks.filter(({ status }) => status === wanted).length,
  );
  const lines = checks.flatMap(({ name, status, message, mend }) => [
    `${MARKS[status].padEnd(9)}${name.padEnd(13)}${oneLine(message)}`,
    ...(mend ? [`${' '.repeat(22)}To mend: ${oneLine(mend)}`] : []),
  ]);
  const summary = failed + warned > 0 ? `${count(failed, 'failure')}, ${count(warned, 'warning')}.` : 'All is well.';
  printResult(json, { checks }, [...lines, '', summary].join('\n'));
  if (failed > 0) process.exitCode = 1;
}
