import { checkMessageSize } from '../base/limits';
import { problemOf } from '../base/problem';
import { reply, type ReplyRequest } from '../conversation/reply';
import { loadedTagger } from '../learning/services';
import { isIncognito } from '../memory/session-logs';
import type { TurnEvent, TurnInput } from '../protocol/events';
import { runIfCommand } from './commands';
import { finishForgetting } from './forgetting';
import type { Person } from './person';

/** A command, a message or a command with a message, as the one stream of events that every view renders. */
export async function* runTurn(
  opening: Promise<Person>,
  session: string,
  input: TurnInput,
  signal: AbortSignal,
): AsyncGenerator<TurnEvent> {
  try {
    checkMessageSize(input.text);
    yield* commandOrReply(await opening, session, input, signal);
    yield { type: 'done', cancelled: signal.aborted };
  } catch (error) {
    yield signal.aborted ? { type: 'done', cancelled: true } : { type: 'error', problem: problemOf(error) };
  }
}

async function* commandOrReply(
  person: Person,
  session: string,
  input: TurnInput,
  signal: AbortSignal,
): AsyncGenerator<TurnEvent> {
  const { chats } = person;
  chats.touch(session);
  try {
    const unfinished = await finishForgetting(person).catch(problemOf);
    if (unfinished) yield { type: 'warning', problem: unfinished };
    const outcome = await runIfCommand(person, input.text, session, signal);
    const { session: next, message, ...result } = outcome ?? { lines: [] };
    if (next) {
      chats.end(session);
      yield { type: 'session', session: next, isIncognito: isIncognito(next) };
    }
    if (outcome && !message) yield { type: 'result', result };
    else yield* answer(person, { ...input, ...message, session, windowMode: chats.windowMode }, signal);
  } finally {
    person.emit({ type: 'state' });
    void person.worker.wake();
  }
}

async function* answer(person: Person, request: ReplyRequest, signal: AbortSignal): AsyncGenerator<TurnEvent> {
  // It exits when idle. This message does not wait for it, and the next one has it again.
  if (!person.tagger.isLoaded) void loadedTagger(person);
  for await (const event of reply(person, request, signal)) {
    if (event.type === 'accepted') {
      const { lockedMode } = await person.knowledge.sessions
        .read(request.session)
        .catch(() => ({ lockedMode: undefined }));
      // Without a command to outrank it, a lock that did not decide the mode is on one that has been removed.
      const lock = request.mode || lockedMode === event.mode ? lockedMode : undefined;
      person.chats.last = { session: request.session, mode: lock ?? event.mode, isLocked: lock !== undefined };
      person.emit({ type: 'state' });
    }
    yield event;
  }
}
