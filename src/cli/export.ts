import type { Command } from 'commander';
import { makeOutputPrivate, printJson, printJsonText } from './output';
import { run } from './run';

export function declareExport(program: Command): void {
  program
    .command('export')
    .description('print all that is kept, globally and for every project, as JSON')
    .action(
      run(async (sunwell, { json }) => {
        makeOutputPrivate();
        const text = await sunwell.exportAll();
        if (json) printJson(JSON.parse(text));
        else printJsonText(text);
      }),
    );
}
