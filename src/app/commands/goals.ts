import { derivedId } from '../../base/ids';
import { refusal } from '../../base/problem';
import { shorten } from '../../base/text';
import { type Priority, prioritySchema } from '../../base/vocabulary';
import { isSameGoal } from '../../learning/goals';
import type { Occasion, StoredGoal } from '../../memory/agenda';
import type { GoalRow } from '../../protocol/views';
import { storable, toldNow } from '../telling';
import { agendaRows } from '../views/agenda';
import { receiptsOf } from '../views/receipts';
import { heading, type Invocation, item, line, type Outcome, refuseIfIncognito, say, splitWord } from './command';
import { isNumber, Numbering } from './numbering';

const PRIORITY_MARK = /(?:^|\s)(?:!|--priority[ =]|priority:\s*)(high|normal|low)\b[,;]?/i;
const NEXT_MARK = /(?:[\s,;.]{1,20}(?:next(?: action| step)?:|--next\b)|\s(?:->|→))\s*/i;

const numbering = new Numbering();

/** `/goal Ship the importer !high next: write the parser` sets a goal. Alone, it lists the agenda. */
export async function setGoal(invocation: Invocation): Promise<Outcome> {
  const { argument, session } = invocation;
  if (!argument || argument.toLowerCase() === 'list') return listGoals(invocation);
  refuseIfIncognito(session);
  if (argument === '--new') return { lines: [], ask: { prompt: 'What are you working towards?', command: '/goal' } };
  return addGoal(invocation);
}

export async function addGoal(invocation: Invocation): Promise<Outcome> {
  const { person, argument, session } = invocation;
  const priority = PRIORITY_MARK.exec(argument)?.[1]?.toLowerCase() as Priority | undefined;
  const [aim = '', ...steps] = argument.replace(PRIORITY_MARK, '').split(NEXT_MARK);
  const next = steps.filter(Boolean).join(', then ');
  const text = await storable(aim);
  const details = { ...(priority && { priority }), ...(next && { nextAction: await storable(next) }) };
  const occasion = await occasionOf(invocation);
  const { agenda } = person.knowledge;
  const known = (await agenda.ordered(person.clock.now())).find((goal) => !goal.done && isSameGoal(goal.text, text));
  if (known) {
    await agenda.touch(known.id, occasion, details);
    return say(`Already on the agenda${Object.keys(details).length > 0 ? ', and now updated' : ''}: ${known.text}`);
  }
  const id = derivedId(occasion.turn, 'goal');
  const goal = { id, text, quote: text, priority: 'normal', set: occasion, touched: occasion, ...details } as const;
  await agenda.add('workspace', [goal]);
  if (session) await person.knowledge.sessions.append(session, { type: 'told', id: occasion.turn });
  return { lines: [], receipts: await receiptsOf(person, occasion.turn, [{ id, outcome: 'saved' }]) };
}

async function listGoals({ person }: Invocation): Promise<Outcome> {
  const rows = await agendaRows(person);
  numbering.note(person, rows);
  const add = { label: 'Set a goal', command: '/goal --new' };
  if (rows.length === 0) {
    const hint = 'Say what you are working towards, or use /goal Ship the importer !high next: write the parser';
    return { lines: [line('The agenda is empty.', hint)], choices: [add] };
  }
  return {
    lines: [
      heading('Agenda'),
      ...rows.map(({ text, nextAction, reason }, index) =>
        item(`${index + 1}. ${text}`, [nextAction && `next: ${nextAction}`, reason].filter(Boolean).join(' · ')),
      ),
    ],
    choices: [...choicesAmong(rows.filter(isOpen).slice(0, 3), 'Done:', '/goal done'), add],
  };
}

export const completeGoal = (invocation: Invocation): Promise<Outcome> =>
  onGoal(invocation, 'done', isOpen, invocation.argument, async (goal) =>
    change(invocation, goal, { done: await occasionOf(invocation) }, 'Done'),
  );

export const reopenGoal = (invocation: Invocation): Promise<Outcome> =>
  onGoal(
    invocation,
    'reopen',
    ({ status }) => status !== 'active',
    invocation.argument,
    (goal) => change(invocation, goal, { done: undefined }, 'Back on the agenda'),
  );

export const dropGoal = (invocation: Invocation): Promise<Outcome> =>
  onGoal(invocation, 'drop', Boolean, invocation.argument, async ({ id, text }) => {
    await invocation.person.knowledge.agenda.items.changeOne(id, () => undefined);
    return say(`Dropped: ${text}`);
  });

export function setNextAction(invocation: Invocation): Promise<Outcome> {
  const [which, action] = splitWord(invocation.argument);
  return onGoal(invocation, 'next', isOpen, which, async (goal) => {
    if (!action)
      return { lines: [], ask: { prompt: `What is next for "${goal.text}"?`, command: `/goal next ${goal.id}` } };
    const nextAction = await storable(action);
    return change(invocation, goal, { nextAction }, `Next is "${nextAction}" for`);
  });
}

export function setPriority(invocation: Invocation): Promise<Outcome> {
  const [which, level] = splitWord(invocation.argument);
  return onGoal(invocation, 'priority', isOpen, which, async (goal) => {
    const priority = prioritySchema.safeParse(level.toLowerCase()).data;
    if (priority) return change(invocation, goal, { priority }, `Now of ${priority} priority`);
    if (level) throw refusal('A priority is high, normal or low.');
    return {
      lines: [line(`The priority of "${goal.text}" is ${goal.priority}.`)],
      choices: prioritySchema.options.map((label) => ({ label, command: `/goal priority ${goal.id} ${label}` })),
    };
  });
}

/** Finds the goal by its number in the list, its id or its words. Where that leaves a choice, the user makes it. */
async function onGoal(
  { person, session }: Invocation,
  verb: string,
  isEligible: (goal: GoalRow) => boolean,
  which: string,
  work: (goal: GoalRow) => Promise<Outcome>,
): Promise<Outcome> {
  refuseIfIncognito(session);
  const rows = await agendaRows(person);
  const wanted = which.toLowerCase();
  const matches = rows.filter(
    (row) =>
      isEligible(row) &&
      (isNumber(wanted)
        ? row.id === numbering.idOf(person, wanted, rows)
        : row.id === wanted || row.text.toLowerCase().includes(wanted)),
  );
  if (which && matches.length === 1 && matches[0]) return work(matches[0]);
  if (matches.length > 0) return { lines: [line('Which goal?')], choices: choicesAmong(matches, '', `/goal ${verb}`) };
  throw refusal(
    `No goal ${which ? `"${shorten(which, 40)}" ` : ''}is there for /goal ${verb}. /goal lists them with their numbers.`,
  );
}

async function change(
  invocation: Invocation,
  { id, text }: GoalRow,
  fields: Partial<StoredGoal>,
  report: string,
): Promise<Outcome> {
  await invocation.person.knowledge.agenda.touch(id, await occasionOf(invocation), fields);
  return say(`${report}: ${text}`);
}

function isOpen({ status }: GoalRow): boolean {
  return status !== 'done';
}

function choicesAmong(rows: readonly GoalRow[], lead: string, command: string): NonNullable<Outcome['choices']> {
  return rows.map(({ id, text }) => ({ label: `${lead} ${shorten(text, 60)}`.trim(), command: `${command} ${id}` }));
}

async function occasionOf({ person, session }: Invocation): Promise<Occasion> {
  const { id, ...told } = await toldNow(person);
  return { ...told, turn: id, session: session ?? told.session };
}
