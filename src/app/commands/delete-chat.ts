import { importedTurns, removeTurns, turnsOfChat } from '../../archive/chats';
import { chatOf, sourceOf } from '../../archive/cutting';
import type { Turn } from '../../archive/session';
import { refusal } from '../../base/problem';
import { count, oneLine, shorten } from '../../base/text';
import { forget } from '../../knowledge/forgetting';
import { line } from '../../protocol/lines';
import { isImportedChat, OWN_SOURCE } from '../../protocol/passages';
import { sessionRows } from '../views/transcripts';
import { freshSession, type Invocation, type Outcome, say } from './command';

const MOST_IMPORTED_LISTED = 50;

/** Deletes one of this project's chats by its id, and without one, lists them. What was learned from it stays. */
export async function deleteChat(invocation: Invocation): Promise<Outcome> {
  const { person, argument: id, session } = invocation;
  const { sessions } = person.knowledge;
  if (!id) {
    const firstTurns = new Map((await importedTurns(sessions)).toReversed().map((turn) => [chatOf(turn), turn]));
    const rows = [
      ...(await sessionRows(person)),
      ...[...firstTurns]
        .slice(0, MOST_IMPORTED_LISTED)
        .map(([id, turn]) => ({ id, title: `${sourceOf(turn)}: ${oneLine(turn.text)}` })),
    ];
    if (rows.length === 0) return say('This project has no chats.');
    return {
      lines: [line('Choose a chat to delete for good. What was learned from it stays.')],
      choices: rows.map(({ id, title }) => ({
        label: `Delete "${shorten(title, 60)}"`,
        command: `/forget --chat ${id}`,
      })),
    };
  }
  const imported = isImportedChat(id) ? await turnsOfChat(sessions, id) : [];
  if (imported.length === 0 && !(await sessions.list()).includes(id))
    throw refusal('This project has no such chat. /forget --chat lists them.');
  // As a forgetting, so that a reply or learning that is under way writes none of it back.
  await forget(person, () => (imported[0] ? removeTurns(sessions, imported) : sessions.remove(id)).then(() => ({})));
  return { ...say('The chat is deleted.'), session: id === session ? freshSession(invocation) : undefined };
}

/** Deletes all of this project's chats from one source, once that is confirmed. Without a source, lists them. */
export async function deleteSource(invocation: Invocation): Promise<Outcome> {
  const { person, argument } = invocation;
  const { sessions } = person.knowledge;
  const [, name = '', confirmation] = /^(.*?)(\s+confirm)?$/is.exec(argument) ?? [];
  const [own, imported] = [await sessions.list(), await importedTurns(sessions)];
  const from = (source: string): Turn[] => imported.filter((turn) => sourceOf(turn) === source);
  const sources = [...new Set([...imported.map(sourceOf), ...(own.length > 0 ? [OWN_SOURCE] : [])])];
  const describe = (source: string): string =>
    `${count(source === OWN_SOURCE ? own.length : new Set(from(source).map(chatOf)).size, 'chat')} from ${source}`;
  if (sources.length === 0) return say('This project has no chats.');
  const source = sources.find((one) => one.toLowerCase() === name.toLowerCase());
  if (name && !source) throw refusal(`This project has no chats from there. It has some from ${sources.join(', ')}.`);
  if (!source) {
    return {
      lines: [],
      choices: sources.map((one) => ({ label: `Delete ${describe(one)}…`, command: `/forget --source ${one}` })),
    };
  }
  if (!confirmation) {
    return {
      lines: [line(`Delete ${describe(source)} for good? What was learned from them stays.`)],
      choices: [{ label: 'Delete', command: `/forget --source ${source} confirm` }],
    };
  }
  await forget(person, async () => {
    await removeTurns(sessions, from(source));
    for (const id of source === OWN_SOURCE ? own : []) await sessions.remove(id);
    return {};
  });
  return {
    ...say(`Deleted ${describe(source)}.`),
    session: source === OWN_SOURCE ? freshSession(invocation) : undefined,
  };
}
