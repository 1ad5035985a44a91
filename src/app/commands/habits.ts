import { setTimeout as sleep } from 'node:timers/promises';
import { refusal } from '../../base/problem';
import { count, shorten } from '../../base/text';
import type { ResultLine } from '../../protocol/events';
import { beforeAndAfter, describeProgress, type HabitRow, NO_HABITS, toldIn } from '../../protocol/habits';
import { heading, item, line } from '../../protocol/lines';
import { originOf } from '../../protocol/passages';
import { answerHabit } from '../habits';
import { type Invocation, type Outcome, refuseIfIncognito, say, splitWord } from './command';

/** A first reading of a long history goes on after that. */
const LONGEST_WAIT_MS = 10_000;
const MOST_SHOWN = { habits: 10, quotes: 3 };

export async function habits({ person, argument, session, signal }: Invocation): Promise<Outcome> {
  const [verb, rest] = splitWord(argument);
  const [habit, text] = splitWord(rest);
  if (habit && (verb === 'accept' || ((verb === 'dismiss' || verb === 'restore') && !text))) {
    refuseIfIncognito(session);
    return answerHabit(person, { type: 'habit', answer: verb, habit, text: text || undefined });
  }
  if (habit || (verb && verb !== 'dismissed'))
    throw refusal(
      'Use /habits, /habits accept ID [WORDING], /habits dismiss ID, /habits dismissed or /habits restore ID.',
    );
  await Promise.race([person.habits.catchUp(), sleep(LONGEST_WAIT_MS, undefined, { ref: false, signal })]);
  const view = await person.habits.view();
  if (verb) return listDismissed(view.dismissed);

  const shown = view.habits.slice(0, MOST_SHOWN.habits);
  const repeated = view.rules.filter(({ isStillRepeated }) => isStillRepeated);
  const status = view.problem?.message ?? (view.progress !== undefined && `${describeProgress(view.progress)}.`);
  const hidden = view.habits.length - shown.length;
  return {
    lines: [
      ...(status ? [line(status)] : shown.length === 0 ? [line(NO_HABITS)] : []),
      ...(shown.length > 0 ? [heading(count(view.habits.length, 'habit')), ...shown.map(itemOf)] : []),
      ...(hidden > 0 ? [line(`${hidden} more are in the sidebar.`)] : []),
      ...(repeated.length > 0 ? [heading('Rules that you still have to repeat')] : []),
      ...repeated.map((rule) => item(rule.text, beforeAndAfter(rule))),
    ],
    choices: shown.flatMap(({ id, text }) => [
      { label: `Make a rule of "${shorten(text, 50)}"`, command: `/habits accept ${id}` },
      { label: `Dismiss "${shorten(text, 50)}"`, command: `/habits dismiss ${id}` },
    ]),
  };
}

function listDismissed(dismissed: readonly HabitRow[]): Outcome {
  if (dismissed.length === 0) return say('No habit is dismissed.');
  return {
    lines: [heading(count(dismissed.length, 'dismissed habit')), ...dismissed.map(itemOf)],
    choices: dismissed
      .slice(0, MOST_SHOWN.habits)
      .map(({ id, text }) => ({ label: `Restore "${shorten(text, 50)}"`, command: `/habits restore ${id}` })),
  };
}

function itemOf(habit: HabitRow): ResultLine {
  const quotes = habit.quotes.slice(0, MOST_SHOWN.quotes).map((quote) => `“${quote.text}” (${originOf(quote)})`);
  return item(habit.text, `${toldIn(habit)}: ${quotes.join(', ')} · id ${habit.id}`);
}
