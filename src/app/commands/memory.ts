import { refusal } from '../../base/problem';
import { count, shorten } from '../../base/text';
import { SCOPE_NAMES } from '../../base/scope-names';
import { act } from '../actions';
import type { Person } from '../person';
import { remember } from '../telling';
import { inbox, memoryPage } from '../views/memories';
import { heading, type Invocation, item, line, type Outcome, refuseIfIncognito, splitWord } from './command';

const MOST_LISTED = 50;
const MOST_CHOICES = 10;

export async function rememberText({ person, argument, session }: Invocation): Promise<Outcome> {
  refuseIfIncognito(session);
  if (!argument) return { lines: [], ask: { prompt: 'What should Sunwell remember?', command: '/remember' } };
  const receipts = await remember(person, argument.replace(/^that\s+/i, ''));
  if (session && receipts[0]) await person.knowledge.sessions.append(session, { type: 'told', id: receipts[0].turn });
  return { lines: [], receipts };
}

export async function listMemories({ person, argument }: Invocation): Promise<Outcome> {
  const { total, rows } = await memoryPage(person, { search: argument, offset: 0, limit: MOST_LISTED });
  const pending = await person.knowledge.sessions.pending().then(
    ({ turns }) => turns.length,
    () => 0,
  );
  const waiting = pending > 0 ? [line(`Still to be learned from: ${count(pending, 'message')}.`)] : [];
  if (total === 0) {
    const hint = pending > 0 ? '' : ' Tell Sunwell about yourself, or use /remember.';
    return { lines: [line(argument ? 'No memory matches that.' : `Nothing is remembered yet.${hint}`), ...waiting] };
  }
  return {
    lines: [
      heading(count(total, 'memory', 'memories')),
      ...waiting,
      ...rows.map(({ text, quote, reason, scope }) =>
        item(
          text,
          [quote && quote !== text ? `"${quote}"` : '', reason, SCOPE_NAMES[scope]].filter(Boolean).join(' · '),
        ),
      ),
      ...(total > rows.length ? [line(`${total - rows.length} more. Add a word to search them.`)] : []),
    ],
  };
}

export async function openInbox({ person, argument, session }: Invocation): Promise<Outcome> {
  const [verb, id] = splitWord(argument);
  if (id && (verb === 'accept' || verb === 'dismiss')) {
    refuseIfIncognito(session);
    const ids = id.toLowerCase() === 'all' ? (await inbox(person)).map((suggestion) => suggestion.id) : [id];
    for (const each of ids) await act(person, { type: verb, id: each });
  } else if (verb) {
    throw refusal('Use /inbox, or /inbox accept or /inbox dismiss with an id or "all".');
  }
  const waiting = await inbox(person);
  const done = verb ? [line(verb === 'accept' ? 'Accepted.' : 'Dismissed.')] : [];
  if (waiting.length === 0) return { lines: [...done, line('The inbox is empty.')] };
  return {
    lines: [
      ...done,
      heading(count(waiting.length, 'suggestion')),
      ...waiting.map(({ text, quote, scope }) => item(text, `${quote && `"${quote}" · `}${SCOPE_NAMES[scope]}`)),
    ],
    choices: waiting.slice(0, MOST_CHOICES).flatMap(({ id, text }) => [
      { label: `Accept "${shorten(text, 50)}"`, command: `/inbox accept ${id}` },
      { label: `Dismiss "${shorten(text, 50)}"`, command: `/inbox dismiss ${id}` },
    ]),
  };
}
