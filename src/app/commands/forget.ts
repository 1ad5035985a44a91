import { refusal } from '../../base/problem';
import { count, oneLine, shorten, words } from '../../base/text';
import { describeTrait } from '../../identity/versions';
import { PhraseFinder } from '../../memory/tombstones';
import { act } from '../actions';
import { forget, type Forgettable, mentioning } from '../forgetting';
import type { Person } from '../person';
import { memoryPage } from '../views/memories';
import { type Invocation, item, line, type Outcome, say, splitWord } from './command';

const MOST_LISTED = 50;
const MOST_CHOICES = 10;
/** More than this is likelier a slip than a wish, so it is confirmed first. */
const MOST_FORGOTTEN_UNASKED = 10;

export async function forgetSubject(invocation: Invocation): Promise<Outcome> {
  const { person, argument } = invocation;
  if (!argument) return { lines: [], ask: { prompt: 'Forget everything that mentions…', command: '/forget' } };
  if (/^(?:that|this)$/i.test(argument))
    return (await forgetLastMessage(invocation)) ?? say('There is no earlier message in this chat.');
  const [flag, rest] = splitWord(argument);
  if (flag === '--id') {
    await act(person, { type: 'forget', id: rest });
    return say('Forgotten.');
  }
  const subject = oneLine(flag === '--all' ? rest : argument);
  if (new PhraseFinder('').phrases([subject]).length === 0) return offerToForget(person, subject);
  const found = await mentioning(person, subject);
  const amount = found.facts.length + found.observations.length + found.goals.length;
  if (amount > MOST_FORGOTTEN_UNASKED && flag !== '--all') {
    return {
      lines: [
        line(`${count(amount, 'memory', 'memories')} mention that. Forgetting cannot be undone.`),
        ...found.facts.slice(0, MOST_FORGOTTEN_UNASKED).map(({ text }) => item(text)),
      ],
      choices: [{ label: `Forget all ${amount}`, command: `/forget --all ${subject}` }],
    };
  }
  await forget(person, { ...found, subject });
  if (amount > 0) return reportForgotten(found);
  const near = await memoryPage(person, { search: subject, offset: 0, limit: 5 });
  return {
    lines: [line('No memory has those words. Any sentence with them is gone from the chat logs.')],
    choices: near.rows.map(choiceToForget),
  };
}

/** "Will" is a name and an everyday word, and erasing every sentence that has it would take far more than was meant. */
async function offerToForget(person: Person, subject: string): Promise<Outcome> {
  const wanted = words(subject);
  const { rows } = await memoryPage(person, { search: subject, offset: 0, limit: Infinity });
  const named = rows.filter(({ text }) => wanted.length > 0 && wanted.every((word) => words(text).includes(word)));
  if (named.length === 0) throw refusal('No memory has that. Name what to forget with a word that stands out.');
  return {
    lines: [line(`"${shorten(subject, 40)}" is also an everyday word, so choose what to forget.`)],
    choices: named.slice(0, MOST_CHOICES).map(choiceToForget),
  };
}

function choiceToForget({ id, text }: { id: string; text: string }): { label: string; command: string } {
  return { label: `Forget "${shorten(text, 60)}"`, command: `/forget --id ${id}` };
}

/** Erases the chat's last message, its reply and what it taught, learned yet or not. Gives nothing if there is none. */
export async function forgetLastMessage({ person, session }: Invocation): Promise<Outcome | undefined> {
  const { sessions, facts, identity, agenda } = person.knowledge;
  const last = session && (await sessions.read(session)).lastSaid;
  if (!last) return undefined;
  const taught = await forget(person, async () => ({
    turns: [last],
    facts: (await facts.items.all()).filter(({ mentions }) => mentions.some(({ turn }) => turn === last)),
    observations: (await identity.observations.all()).filter(({ turn }) => turn === last),
    goals: (await agenda.items.all()).filter(({ set }) => set.turn === last),
  }));
  return { lines: [line('Your last message is forgotten, with its reply.'), ...reportForgotten(taught).lines] };
}

function reportForgotten({ facts = [], observations = [], goals = [] }: Forgettable): Outcome {
  const wishes = observations.filter(({ source }) => source === 'stated');
  const parts = [
    facts.length > 0 ? count(facts.length, 'fact') : '',
    wishes.length > 0 ? count(wishes.length, 'wish', 'wishes') : '',
    goals.length > 0 ? count(goals.length, 'goal') : '',
  ];
  const what = new Intl.ListFormat('en-GB').format(parts.filter(Boolean));
  if (!what) return { lines: observations.length > 0 ? [line('Forgotten.')] : [] };
  return {
    lines: [
      line(`Forgot ${what}, and the sentences in the chat logs.`),
      ...[...[...facts, ...goals].map(({ text }) => text), ...wishes.map(describeTrait)]
        .slice(0, MOST_LISTED)
        .map((text) => item(text)),
    ],
  };
}
