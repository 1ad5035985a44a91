import { refusal } from '../../base/problem';
import { shorten } from '../../base/text';
import { takeBackLastMessage } from '../../knowledge/taking-back';
import { forgetRequest, isTakingBack } from '../../learning/plain-commands';
import { type CommandName, COMMANDS } from '../../protocol/commands';
import type { TurnInput } from '../../protocol/events';
import { item } from '../../protocol/lines';
import type { Person } from '../person';
import { type Handler, type Invocation, type Outcome, splitWord } from './command';
import { erase, exportEverything, incognito, isolate, pause, resume } from './data';
import { forgetCommand, forgetIfRemembered, forgetLastMessage } from './forget';
import { takeAnswer } from './forms';
import { completeGoal, dropGoal, reopenGoal, setGoal, setNextAction, setPriority } from './goals';
import { habits } from './habits';
import { history, restoreVersion } from './history';
import { clear, rate, refresh, showIdentity } from './identity';
import { listMemories, openInbox, rememberText } from './memory';
import { enterMode, lockMode } from './modes';
import { listExemplars, pinExemplar, removeExemplar, showPersona } from './persona';
import { checkAudit, evolveSoul, renamePersona, signPending } from './persona-governance';
import { review } from './review';
import { search } from './search';
import { chooseSoul } from './soul';
import { stats } from './stats';
import { switchUser } from './users';
import { why } from './why';

const HANDLERS: Record<CommandName, Handler> = {
  review,
  brainstorm: enterMode('brainstorm'),
  mode: lockMode,
  remember: rememberText,
  forget: forgetCommand,
  memories: listMemories,
  search,
  habits,
  goal: setGoal,
  'goal done': completeGoal,
  'goal next': setNextAction,
  'goal priority': setPriority,
  'goal reopen': reopenGoal,
  'goal drop': dropGoal,
  why,
  soul: chooseSoul,
  persona: showPersona,
  'persona exemplars': listExemplars,
  'persona pin': pinExemplar,
  'persona remove': removeExemplar,
  'persona audit': checkAudit,
  'persona sign': signPending,
  'persona rename': renamePersona,
  'persona evolve': evolveSoul,
  inbox: openInbox,
  identity: showIdentity,
  'identity rate': rate,
  'identity refresh': refresh,
  'identity clear': clear,
  'identity pause': pause,
  'identity resume': resume,
  'identity export': exportEverything,
  'identity history': history,
  'identity restore': restoreVersion,
  user: switchUser,
  incognito,
  isolate,
  stats,
  erase,
  help: () => Promise.resolve({ lines: COMMANDS.map(({ name, description }) => item(`/${name}`, description)) }),
};

/** A word after a slash. "/usr/bin/env fails", "/index.html is blank" and "// a comment" are messages. */
export const SLASH_COMMAND = /^\s*\/(\p{L}[\p{L}\p{N}_-]*):?(?:\s+|$)([^]*)$/u;

/** Runs the text if it is a command, with a slash or in plain words. Gives nothing for an ordinary message. */
export async function runIfCommand(
  person: Person,
  { text, answer, attachments = [] }: Pick<TurnInput, 'text' | 'answer' | 'attachments'>,
  session: string | undefined,
  signal: AbortSignal,
): Promise<Outcome | undefined> {
  const invocation = { person, argument: text, attachments, session, signal };
  if (answer) return takeAnswer(invocation, answer);
  const [, word, rest] = SLASH_COMMAND.exec(text.trim()) ?? [];
  if (word === undefined || rest === undefined) return runPlainWords(invocation);
  const [second, afterSecond] = splitWord(rest);
  const named = (name: string): CommandName | undefined =>
    COMMANDS.find((command) => command.name === name.toLowerCase())?.name;
  const twoWords = named(`${word} ${second}`);
  if (twoWords) return HANDLERS[twoWords]({ ...invocation, argument: afterSecond, verb: rest.slice(0, second.length) });
  const name = named(word);
  if (name) return HANDLERS[name]({ ...invocation, argument: rest });
  const hint = session && rest ? ' To send this as a message, start it with another word.' : '';
  throw refusal(`There is no command /${shorten(word, 40)}. /help lists them.${hint}`);
}

async function runPlainWords(invocation: Invocation): Promise<Outcome | undefined> {
  const { person, argument, session } = invocation;
  if (session && isTakingBack(argument))
    return takeBackLastMessage(person, session, (turn) =>
      person.emit({ type: 'learned', session, turn, receipts: [], isFinal: true }),
    );
  const request = forgetRequest(argument);
  if (!request) return undefined;
  return request.subject ? forgetIfRemembered(person, request.subject) : forgetLastMessage(invocation);
}
