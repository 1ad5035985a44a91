import { refusal } from '../../base/problem';
import { shorten } from '../../base/text';
import { forget } from '../../knowledge/forgetting';
import { line } from '../../protocol/lines';
import { sessionRows } from '../views/transcripts';
import { freshSession, type Invocation, type Outcome, say } from './command';

/** Deletes one of this project's chats by its id, and without one, lists them. What was learned from it stays. */
export async function deleteChat(invocation: Invocation): Promise<Outcome> {
  const { person, argument: id, session } = invocation;
  const { sessions } = person.knowledge;
  if (!id) {
    const rows = await sessionRows(person);
    if (rows.length === 0) return say('This project has no chats.');
    return {
      lines: [line('Choose a chat to delete for good. What was learned from it stays.')],
      choices: rows.map(({ id, title }) => ({
        label: `Delete "${shorten(title, 60)}"`,
        command: `/forget --chat ${id}`,
      })),
    };
  }
  if (!(await sessions.list()).includes(id)) throw refusal('This project has no such chat. /forget --chat lists them.');
  // As a forgetting, so that a reply or learning that is under way writes none of it back.
  await forget(person, () => sessions.remove(id).then(() => ({})));
  return { ...say('The chat is deleted.'), session: id === session ? freshSession(invocation) : undefined };
}
