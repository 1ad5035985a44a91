import { refusal } from '../../base/problem';
import { SCOPE_NAMES } from '../../base/scope-names';
import { count, shorten } from '../../base/text';
import type { Uses } from '../../knowledge/services';
import { closeRecheckOffer, recheck } from '../../learning/recheck';
import type { Receipt } from '../../protocol/events';
import { quoted } from '../../protocol/grounds';
import { heading, item, line } from '../../protocol/lines';
import type { SuggestionRow } from '../../protocol/views';
import { act } from '../actions';
import { inbox, memoryPage } from '../views/memories';
import { askFor, type Invocation, type Outcome, refuseIfIncognito, say, splitWord } from './command';
import { takeAnswer } from './forms';

const MOST_LISTED = 50;
const MOST_CHOICES = 10;

export async function rememberText(invocation: Invocation): Promise<Outcome> {
  const { argument, session } = invocation;
  refuseIfIncognito(session);
  if (!argument) return askFor('What should Sunwell remember?', '/remember', { type: 'remember', text: '' });
  return takeAnswer(invocation, { type: 'remember', text: argument.replace(/^that\s+/i, '') });
}

export async function listMemories(invocation: Invocation): Promise<Outcome> {
  const { person, argument, session } = invocation;
  const [word, rest] = splitWord(argument);
  if (word === 'retired') return listRetired(person, rest);
  if (word === '--recheck') return recheckMemories(invocation);
  if (word === '--no-recheck') {
    await closeRecheckOffer(person.knowledge);
    return say('Sunwell will not offer it again. /memories --recheck still works.');
  }
  if (word === '--restore') {
    refuseIfIncognito(session);
    return act(person, { type: 'restore', id: rest });
  }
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
      ...rows.map(({ text, quote, proposal, reach, reason, scope }) =>
        item(
          text,
          [quoted({ quote: quote === text ? '' : quote, proposal }), reach, reason, SCOPE_NAMES[scope]]
            .filter(Boolean)
            .join(' · '),
        ),
      ),
      ...(total > rows.length ? [line(`${total - rows.length} more. Add a word to search them.`)] : []),
    ],
  };
}

async function recheckMemories({ person, session, signal }: Invocation): Promise<Outcome> {
  refuseIfIncognito(session);
  const { checked, doubtedElsewhere } = await recheck(person, signal);
  const doubted = (await inbox(person)).filter(({ kind }) => kind === 'doubted');
  const elsewhere = doubtedElsewhere > 0 ? ` In other projects' inboxes: ${doubtedElsewhere}.` : '';
  const verdict =
    doubted.length > 0 ? `${doubted.length} here would not be saved today. The inbox asks.` : 'None here is in doubt.';
  const summary = say(`Checked ${count(checked, 'memory', 'memories')} of an earlier version. ${verdict}${elsewhere}`);
  if (doubted.length === 0) return summary;
  return {
    lines: [...summary.lines, ...doubted.slice(0, MOST_LISTED).map((row) => item(row.text, quoted(row)))],
    choices: doubted.slice(0, MOST_CHOICES).flatMap(answersTo),
  };
}

async function listRetired(person: Uses<'clock' | 'knowledge'>, search: string): Promise<Outcome> {
  const { total, rows } = await memoryPage(person, { search, isRetired: true, offset: 0, limit: MOST_LISTED });
  if (total === 0) return say(search ? 'Nothing that is retired matches that.' : 'Nothing is retired.');
  return {
    lines: [
      heading(count(total, 'retired memory', 'retired memories')),
      ...rows.map(({ text, retiredBy = '', reason, scope }) =>
        item(text, `retired by: ${retiredBy} · ${reason} · ${SCOPE_NAMES[scope]}`),
      ),
      ...(total > MOST_CHOICES ? [line('To restore an earlier one, add a word from it: /memories retired WORD')] : []),
    ],
    choices: rows
      .slice(0, MOST_CHOICES)
      .map(({ id, text }) => ({ label: `Restore "${shorten(text, 50)}"`, command: `/memories --restore ${id}` })),
  };
}

export async function openInbox({ person, argument, session }: Invocation): Promise<Outcome> {
  const [verb, id] = splitWord(argument);
  const receipts: Receipt[] = [];
  let ids: string[] = [];
  if (id && (verb === 'accept' || verb === 'dismiss')) {
    refuseIfIncognito(session);
    // A question about what is in force is answered one at a time.
    const suggestions = (await inbox(person)).filter(({ kind }) => kind !== 'replacement' && kind !== 'doubted');
    ids = id.toLowerCase() === 'all' ? suggestions.map((suggestion) => suggestion.id) : [id];
    for (const each of ids) receipts.push(...((await act(person, { type: verb, id: each })).receipts ?? []));
  } else if (verb) {
    throw refusal('Use /inbox, or /inbox accept or /inbox dismiss with an id or "all".');
  }
  const waiting = await inbox(person);
  const done = ids.length > 0 ? [line(verb === 'accept' ? 'Accepted.' : 'Dismissed.')] : [];
  if (waiting.length === 0) return { lines: [...done, line('The inbox is empty.')], receipts };
  return {
    lines: [
      ...done,
      heading(count(waiting.length, 'suggestion')),
      ...waiting.map((row) => item(row.text, [quoted(row), SCOPE_NAMES[row.scope]].filter(Boolean).join(' · '))),
    ],
    choices: waiting.slice(0, MOST_CHOICES).flatMap(answersTo),
    receipts,
  };
}

function answersTo({ id, kind, text }: SuggestionRow): NonNullable<Outcome['choices']> {
  if (kind === 'doubted') {
    return [
      { label: `Keep "${shorten(text, 50)}"`, command: `/inbox accept ${id}` },
      { label: `Forget "${shorten(text, 50)}"`, command: `/forget --id ${id}` },
    ];
  }
  const [yes, no] =
    kind === 'replacement'
      ? [`Yes: ${shorten(text, 100)}`, `No, keep both: ${shorten(text, 100)}`]
      : [`Accept "${shorten(text, 50)}"`, `Dismiss "${shorten(text, 50)}"`];
  return [
    { label: yes, command: `/inbox accept ${id}` },
    { label: no, command: `/inbox dismiss ${id}` },
  ];
}
