import { refusal } from '../../base/problem';
import { shorten } from '../../base/text';
import type { Mode } from '../../base/vocabulary';
import { line } from '../../protocol/lines';
import type { ModeStatus } from '../../protocol/views';
import { defineModes, modeName } from '../../style/modes';
import type { Person } from '../person';
import { type Handler, type Invocation, type Outcome, say } from './command';

/** With a message, answers it in the mode. Alone, locks the chat in it. */
export function enterMode(mode: Mode): Handler {
  return (invocation) =>
    invocation.argument && invocation.session
      ? Promise.resolve({ lines: [], message: { text: invocation.argument, mode } })
      : lockMode({ ...invocation, argument: mode });
}

export async function lockMode({ person, argument, session }: Invocation): Promise<Outcome> {
  const { chats, knowledge } = person;
  const names = defineModes([await knowledge.identity.own.read()]).map(({ name }) => name);
  if (!argument) {
    const { name, isLocked } = session ? await takeUp(person, session) : chats.status;
    return {
      lines: [line(`The mode is ${name}, ${isLocked ? 'locked' : 'and follows what you ask'}.`)],
      choices: [
        { label: 'Auto: follow what I ask', command: '/mode auto' },
        ...names.map((mode) => ({ label: `Lock ${mode}`, command: `/mode ${mode}` })),
      ],
    };
  }
  const wanted = modeName(argument);
  const mode = wanted === 'auto' ? undefined : wanted;
  if (mode && !names.includes(mode))
    throw refusal(`There is no mode "${shorten(argument, 40)}". There are: ${names.join(', ')} and auto.`);

  // From outside a chat the lock is the window's, and the last chat lets go of its own so that the two agree.
  if (!session || !mode) chats.windowMode = mode;
  const affected = session ?? chats.last?.session;
  if (affected) {
    const lock = session ? mode : undefined;
    await knowledge.sessions.append(affected, { type: 'mode', mode: lock ?? null });
    chats.last = { session: affected, mode: lock ?? 'general', isLocked: lock !== undefined };
  }
  return say(
    mode
      ? `Mode: ${mode}, locked ${session ? 'for this chat' : 'in this window'}. /mode auto unlocks it.`
      : 'The mode follows what you ask again.',
  );
}

/** Makes this the chat that was used last, whose mode the window shows. A chat that is reopened does so too. */
async function takeUp({ chats, knowledge }: Pick<Person, 'chats' | 'knowledge'>, session: string): Promise<ModeStatus> {
  const { lockedMode, isModeReleased, turns } = await knowledge.sessions.read(session);
  const mode = lockedMode ?? (isModeReleased ? undefined : turns.at(-1)?.mode) ?? 'general';
  chats.last = { session, mode, isLocked: lockedMode !== undefined };
  return chats.status;
}
