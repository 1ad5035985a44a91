import type { Command } from 'commander';
import type { Sunwell } from '../app/api';
import { SHOWN_ID_LENGTH } from '../base/short-ids';
import type { HabitAction } from '../protocol/actions';
import { beforeAndAfter, type HabitRow, NO_HABITS, toldIn, totalOf } from '../protocol/habits';
import { originOf } from '../protocol/passages';
import type { Options } from './options';
import { printReport, printResult, showStatus, warn } from './output';
import { resultAsText } from './result-text';
import { run } from './run';

const QUOTES_SHOWN = 3;

export function declareHabits(program: Command): void {
  const habits = program
    .command('habits')
    .description("list what you keep saying in this project's chats, the best first")
    .option('--dismissed', 'list those that you dismissed')
    .option('--quotes', 'show every quote, not only three')
    .allowExcessArguments()
    .hook('preAction', (command, chosen) => {
      if (chosen === command && command.args.length > 0)
        command.error('after "habits" comes accept, dismiss or restore');
    })
    .action(run(list));
  const declare = (usage: string, answer: HabitAction['answer'], description: string): unknown =>
    habits
      .command(usage)
      .description(description)
      .allowExcessArguments(false)
      .action(run((sunwell, options, words) => respond(sunwell, options, answer, words)));
  declare('accept <id> [wording...]', 'accept', 'make a habit a rule, as proposed or in other words');
  declare('dismiss <id>', 'dismiss', 'never propose a habit again');
  declare('restore <id>', 'restore', 'propose a dismissed habit again');
}

async function list(sunwell: Sunwell, options: Options & { dismissed?: boolean; quotes?: boolean }): Promise<void> {
  await read(sunwell);
  const view = await sunwell.habits();
  if (view.problem) warn(view.problem);
  const [habits, rules] = options.dismissed ? [view.dismissed, []] : [view.habits, view.rules];
  const fields = {
    habits: habits.map(fieldsOf),
    rules: rules.map((rule) => ({
      ...fieldsOf(rule),
      before: totalOf(rule.before),
      after: totalOf(rule.after),
      isStillRepeated: rule.isStillRepeated,
    })),
    problem: view.problem?.message,
  };
  const proposals = habits.map((habit) =>
    [
      `${habit.id}  ${habit.text}`,
      `  ${toldIn(habit)}:`,
      ...habit.quotes
        .slice(0, options.quotes ? undefined : QUOTES_SHOWN)
        .map((one) => `  “${one.text}” (${originOf(one)})`),
    ].join('\n'),
  );
  const made = rules.map(
    (rule) =>
      `${rule.isStillRepeated ? 'A rule, and still repeated' : 'A rule'}: ${rule.text}\n  ${beforeAndAfter(rule)}.`,
  );
  const none = options.dismissed ? 'No habit is dismissed.' : view.problem ? 'No habits to show.' : NO_HABITS;
  printResult(options.json, fields, [...proposals, ...made].join('\n\n') || none);
}

async function respond(
  sunwell: Sunwell,
  { json }: Options,
  answer: HabitAction['answer'],
  [habit = '', ...words]: string[],
): Promise<void> {
  await read(sunwell);
  const result = await sunwell.act({ type: 'habit', answer, habit, text: words.join(' ') || undefined });
  const facts = result.receipts?.map(({ id, text, outcome }) => ({ id, text, outcome }));
  const receipts = result.receipts?.map((one) => ({
    ...one,
    summary: `${one.summary}  [${one.id.slice(0, SHOWN_ID_LENGTH)}]`,
  }));
  printReport(json, resultAsText({ ...result, receipts }), { facts });
}

async function read(sunwell: Sunwell): Promise<void> {
  await sunwell.readHabits((done, total) => showStatus(`Reading your chats: ${Math.floor((100 * done) / total)}%`));
  showStatus('');
}

function fieldsOf({ id, text, chats, quotes }: HabitRow): object {
  return { id, text, quotes: quotes.map((quote) => quote.text), chats, evidence: quotes };
}
