import { isAbsolute } from 'node:path';
import { type Command, Option } from 'commander';
import type { Sunwell } from '../app/api';
import { refusal } from '../base/problem';
import { SCOPE_NAMES } from '../base/scope-names';
import { SHOWN_ID_LENGTH } from '../base/short-ids';
import { oneLine, shorten } from '../base/text';
import type { Scope } from '../base/vocabulary';
import { forFilesMatching } from '../facts/rule-paths';
import type { Action } from '../protocol/actions';
import type { Entry } from '../protocol/entries';
import type { CommandResult } from '../protocol/events';
import { attempt, forEachMessage } from './lines';
import type { Options } from './options';
import { printReport } from './output';
import { run, scopeOption } from './run';

interface Remembering {
  kind?: 'rule' | 'decision' | 'wish' | 'goal';
  scope?: Scope;
  path?: string[];
}

interface Editing {
  scope?: Scope;
  pin?: boolean;
  unpin?: boolean;
  accept?: boolean;
  dismiss?: boolean;
}

const FROM_INPUT = '-';
const ON_FAILURE = { report: '', changes: [] };

export function declareCurate(program: Command): void {
  program
    .command('remember <text...>')
    .description('keep a statement, or several that are each in quotes; "-" reads one a line from standard input')
    .addOption(new Option('--kind <kind>', 'what it is, if you know').choices(['rule', 'decision', 'wish', 'goal']))
    .addOption(scopeOption('where it holds'))
    .option('--path <pattern>', 'makes it a rule for these files alone; can be repeated', collect)
    .hook('preAction', (command) => {
      const { kind = 'rule', scope, path } = command.opts<Remembering>();
      if (path && (kind === 'wish' || kind === 'goal')) command.error(`a ${kind} cannot have --path`);
      if (path?.some((pattern) => !pattern.trim())) command.error('--path needs a file, a folder or a pattern');
      if (path?.some((pattern) => isAbsolute(pattern) || pattern.startsWith('..')))
        command.error("--path starts at the project's root, as in src/api/**");
      if (kind === 'goal' && scope === 'global')
        command.error('a goal starts in this project; "edit --scope" moves it');
    })
    .action(run(remember));
  program
    .command('edit <id> [text...]')
    .description('reword a memory; "-" reads "ID TEXT" a line. With an option, it takes ids alone')
    .addOption(scopeOption('move them there'))
    .addOption(new Option('--pin', 'keep them in every prompt').conflicts('unpin'))
    .option('--unpin', 'take that back')
    .option('--accept', 'put these suggestions in force')
    .addOption(new Option('--dismiss', 'drop these suggestions').conflicts(['accept', 'scope', 'pin', 'unpin']))
    .hook('preAction', (command) => {
      const [first, second] = command.args;
      if (first !== FROM_INPUT && second === undefined && !hasAction(command.opts()))
        command.error('give the new text, or one of --scope, --pin, --unpin, --accept and --dismiss');
    })
    .action(run(edit));
  program
    .command('restore <id...>')
    .description('put retired memories back in force, and retire what took their place')
    .action(run(restore));
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

async function remember(sunwell: Sunwell, options: Options & Remembering, words: string[]): Promise<void> {
  const { json, path: patterns = [] } = options;
  const kind = options.kind ?? (patterns.length > 0 ? 'rule' : undefined);
  const scope = options.scope ?? (patterns.length > 0 ? 'workspace' : undefined);
  function actionFor(text: string): Action {
    if (!oneLine(text)) throw refusal('There is no text to keep.');
    if (kind === 'goal') return { type: 'add-goal', text };
    if (kind === 'wish') return { type: 'wish', text, scope };
    return { type: 'remember', text: forFilesMatching(patterns, text), scope, topic: kind };
  }
  const keep = async (text: string): Promise<void> => printChanges(json, [await sunwell.act(actionFor(text))]);
  // Words without quotes are one statement.
  const statements = words.every((word) => /\S\s+\S/.test(word)) ? words : [words.join(' ')];
  if (words.join() === FROM_INPUT) await forEachMessage('', { json, onFailure: ON_FAILURE }, keep);
  else for (const text of statements) await attempt({ json, onFailure: ON_FAILURE }, () => keep(text));
  await sunwell.embedFacts();
}

function hasAction({ scope, pin, unpin, accept, dismiss }: Editing): boolean {
  return [scope, pin, unpin, accept, dismiss].some(Boolean);
}

async function edit(sunwell: Sunwell, options: Options & Editing, words: string[]): Promise<void> {
  const { json } = options;
  if (hasAction(options)) printChanges(json, await change(sunwell, options, words));
  else {
    await forEachMessage(
      words.join() === FROM_INPUT ? '' : words.join(' '),
      { json, onFailure: ON_FAILURE },
      async (line) => printChanges(json, [await reword(sunwell, line)]),
    );
  }
  await sunwell.embedFacts();
}

async function reword(sunwell: Sunwell, line: string): Promise<CommandResult> {
  const [typed = '', ...words] = line.trim().split(/\s+/);
  const [{ id, text }] = (await sunwell.entriesNamed([typed])) as [Entry];
  const result = await sunwell.act({ type: 'edit', id, text: words.join(' ') });
  return result.receipts?.length ? result : said(`Unchanged: ${text}`);
}

async function change(sunwell: Sunwell, options: Editing, ids: string[]): Promise<CommandResult[]> {
  const { scope, pin, unpin, accept, dismiss } = options;
  const entries = await sunwell.entriesNamed(ids);
  const waiting = new Set((await sunwell.entries({ state: 'suggested' })).map(({ id }) => id));
  if (accept ?? dismiss) refuseUnless(entries, ({ id }) => waiting.has(id), 'is not in the inbox');
  if (dismiss) refuseUnless(entries, ({ state }) => state !== 'in-force', 'is in force; "sunwell forget" erases it');
  if (scope ?? pin ?? unpin) {
    refuseUnless(entries, ({ isQuestion }) => !isQuestion, 'is a question, which takes only --accept or --dismiss');
    refuseUnless(entries, ({ state }) => accept ?? state === 'in-force', 'is not in force');
  }
  if (pin ?? unpin) refuseUnless(entries, ({ kind }) => kind !== 'goal', 'is a goal, which cannot be pinned');

  const results: CommandResult[] = [];
  for (const { id, text } of entries) {
    const act = async (action: Action, done: string): Promise<void> =>
      void results.push({ ...(await sunwell.act(action)), ...said(`${done}: ${text}`) });
    // Accepting comes last: a suggestion that repeats a fact is gone after that.
    if (scope) await act({ type: 'move', id, scope }, `Now holds ${SCOPE_NAMES[scope]}`);
    if (pin ?? unpin) await act({ type: 'pin', id, pinned: pin === true }, pin ? 'Pinned' : 'Unpinned');
    if (accept) await act({ type: 'accept', id }, 'Accepted');
    if (dismiss) await act({ type: 'dismiss', id }, 'Dismissed');
  }
  return results;
}

async function restore(sunwell: Sunwell, { json }: Options, ids: string[]): Promise<void> {
  const entries = await sunwell.entriesNamed(ids);
  refuseUnless(entries, ({ state }) => state === 'retired', 'is not retired');
  const results: CommandResult[] = [];
  for (const { id } of entries) results.push(await sunwell.act({ type: 'restore', id }));
  printChanges(json, results);
  await sunwell.embedFacts();
}

/** Comes before the first change, so that a command does all or nothing. */
export function refuseUnless(entries: readonly Entry[], isFit: (entry: Entry) => boolean, cause: string): void {
  const unfit = entries.find((entry) => !isFit(entry));
  if (unfit)
    throw refusal(`${oneLine(`${unfit.shortId} (${shorten(unfit.text, 40)})`)} ${cause}. Nothing was changed.`);
}

function said(text: string): CommandResult {
  return { lines: [{ style: 'text', text }] };
}

function printChanges(json: boolean | undefined, results: readonly CommandResult[]): void {
  const lines = results.flatMap(({ lines, receipts = [], choices }) => [
    ...lines.map(({ text }) => text),
    ...receipts.map(({ id, summary }) => `${summary}  [${id.slice(0, SHOWN_ID_LENGTH)}]`),
    ...(choices ? ['Nothing was added. Word it so that it differs.'] : []),
  ]);
  const changes = results
    .flatMap(({ receipts = [] }) => receipts)
    .map(({ id, text, kind, scope, outcome }) => ({ id, text, kind, scope, outcome }));
  printReport(json, lines.map(oneLine).join('\n') || 'Nothing was changed.', { changes });
}
