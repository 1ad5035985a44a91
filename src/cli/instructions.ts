import type { Command } from 'commander';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Sunwell } from '../app/api';
import { byIds, shortIds } from '../base/short-ids';
import { oneLine } from '../base/text';
import type { Options } from './options';
import { printResult } from './output';
import { run } from './run';

export function declareInstructions(program: Command): void {
  program
    .command('instructions [file]')
    .description(
      'show the diff that puts your style and rules into AGENTS.md, CLAUDE.md, GEMINI.md or .github/copilot-instructions.md; a file in a subfolder gets the rules for its paths',
    )
    .option('--with <id...>', 'add these facts, personal ones too')
    .option('--without <id...>', 'leave these facts out')
    .option('--write', 'write the file')
    .action(run(writeInstructions));
}

async function writeInstructions(
  sunwell: Sunwell,
  { json, write, with: added = [], without = [] }: Options & { write?: boolean; with?: string[]; without?: string[] },
  [file = 'AGENTS.md']: string[],
): Promise<void> {
  const { facts } = await sunwell.instructionChoices(file);
  const [ticked, unticked] = [byIds(facts, added, 'fact'), byIds(facts, without, 'fact')];
  const ids = facts
    .filter((fact) => (fact.isTicked || ticked.includes(fact)) && !unticked.includes(fact))
    .map(({ id }) => id);
  const edit = await sunwell.planInstructions(file, ids);
  const { path, before, after } = edit;
  const diff =
    before === after
      ? ''
      : createTwoFilesPatch(path, path, before, after, '', '', { headerOptions: FILE_HEADERS_ONLY });
  const isWritten = Boolean(write && diff);
  if (write) await edit.accept();
  const report = isWritten
    ? `Wrote ${path}.`
    : diff
      ? 'Nothing is written until you add --write.'
      : `${path} is up to date.`;
  const listed = facts.map(({ id, text, isPersonal }) => ({ id, text, isPersonal, isTicked: ids.includes(id) }));
  const short = shortIds(facts.map(({ id }) => id));
  const choices = listed.map(
    ({ id, text, isPersonal, isTicked }) =>
      `[${isTicked ? 'x' : ' '}] ${short.get(id)}  ${oneLine(text)}${isPersonal ? ' (personal)' : ''}`,
  );
  const text = [diff, ...(write ? [] : choices), report].filter(Boolean).join('\n');
  printResult(json, { report, path, diff, facts: listed, isWritten }, text);
}
