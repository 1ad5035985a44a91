import type { ChatModel } from '../base/chat';
import { problemOf, refusal } from '../base/problem';
import { redact } from '../base/redaction';
import type { Mode } from '../base/vocabulary';
import { type IdentityData, NO_IDENTITY } from '../identity/identity-store';
import { defineModes, type Triggers } from '../identity/modes';
import { type ResolvedStyle, resolveStyle } from '../identity/style';
import { currentIdentity } from '../learning/current-identity';
import { ownProse, type Prose } from '../learning/own-prose';
import { isOffTheRecord } from '../learning/plain-commands';
import { needsConsent, type Services } from '../learning/services';
import { sentimentOf } from '../learning/signals';
import { replay, type Session } from '../memory/session';
import { isIncognito } from '../memory/session-logs';
import { DEFAULT_SOUL } from '../persona/soul';
import { composePrompt } from '../prompt/compose';
import type { Evidence, TurnEvent, TurnInput } from '../protocol/events';
import { isControlChat, isInExperiment } from '../telemetry/telemetry';
import { chooseModel, emptyReply } from './model-for-reply';
import { factsIn, historyParts, memoryParts, NO_MEMORIES, styleParts, summarise } from './prompt-parts';
import { type Reading, readMessage } from './reading';

export interface Conversation extends Services {
  triggers: Triggers;
  soul(): Promise<string>;
}

export interface ReplyRequest extends TurnInput {
  session: string;
  /** Named by this message's command; it outranks any lock. */
  mode?: Mode;
  /** Locked for the whole window; a chat's own lock outranks it. */
  windowMode?: Mode;
}

/** A message that is in the log, and all that was read to put it there. */
interface AcceptedTurn extends Reading {
  id: string;
  /** The chat before this message. */
  session: Session;
  prose: Prose;
  identity: IdentityData;
  usesIdentity: boolean;
  isKept: boolean;
  secrets: string[];
  /** Where the count of forgettings stood, if it could be read. */
  forgettings: number | void;
}

/** A file that cannot be read or written is reported, and the chat goes on without it. */
type Warn = (error: unknown) => void;

/** One turn, from the message to the end of its reply. Throws what keeps a reply from coming; the message is logged first. */
export async function* reply(
  conversation: Conversation,
  request: ReplyRequest,
  signal: AbortSignal,
): AsyncGenerator<TurnEvent> {
  if (!request.text.trim()) throw refusal('The message is empty.');
  const warnings: TurnEvent[] = [];
  const reported = new Set<string>();
  const warn: Warn = (error) => {
    const problem = problemOf(error);
    if (!reported.has(problem.message)) warnings.push({ type: 'warning', problem });
    reported.add(problem.message);
  };
  const endReply = conversation.scheduler.beginReply();
  try {
    const turn = await accept(conversation, request, warn);
    const modeChanged = turn.mode !== (turn.session.turns.at(-1)?.mode ?? 'general');
    yield { type: 'accepted', turn: turn.id, mode: turn.mode, modeChanged };
    yield* warnings.splice(0);

    const { model, evidence, record } = await prepare(conversation, request, turn, warn, signal);
    yield* warnings.splice(0);
    yield { type: 'prompt', evidence };
    if (request.skipReply) return;

    let text = '';
    try {
      for await (const piece of model.stream(evidence.messages, signal)) {
        text += piece;
        yield { type: 'text', text: piece };
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    if (!text.trim() && !signal.aborted) throw emptyReply(model);
    if (text) await record(text, signal.aborted).catch(warn);
    yield* warnings.splice(0);
  } finally {
    endReply();
  }
}

async function accept(conversation: Conversation, request: ReplyRequest, warn: Warn): Promise<AcceptedTurn> {
  const { knowledge, clock, telemetry, triggers } = conversation;
  const settings = conversation.settings();
  const forgettings = await knowledge.forgettings().catch(warn);
  const [logged, identity, { isPaused }, { text, secrets }] = await Promise.all([
    knowledge.sessions.read(request.session).catch((error: unknown) => (warn(error), replay(request.session, []))),
    currentIdentity(conversation, warn),
    conversation.privacy(),
    redact(request.text),
  ]);
  const prose = ownProse(text);
  const isKept = !isOffTheRecord(prose);
  // A message that was changed before it was sent again is a new one.
  const retried = logged.turns.find((turn) => turn.id === request.retryOf && turn.text === (isKept ? text : ''));
  const session = { ...logged, turns: logged.turns.filter((turn) => turn !== retried) };
  const chosen = request.mode ?? session.lockedMode ?? request.windowMode;
  const reading = await readMessage(conversation, prose, session, {
    modes: defineModes([identity.own]),
    triggers,
    chosen,
  });
  const usesIdentity =
    settings['identity.enabled'] && (isIncognito(session.id) || !isControlChat(session.id, settings));
  const turn = {
    ...reading,
    id: retried?.id ?? clock.newId(),
    session,
    prose,
    identity,
    usesIdentity,
    isKept,
    secrets,
    forgettings,
  };
  if (retried) return turn;

  const isLearnable = isKept && !isPaused && !isIncognito(session.id);
  const isObservable = settings['identity.enabled'] && settings['identity.extraction.enabled'];
  const at = clock.now();
  const entry = {
    id: turn.id,
    at: at.toISOString(),
    text: isKept ? text : '',
    mode: turn.mode,
    isModeChosen: turn.isModeChosen,
  };
  await knowledge.sessions.append(session.id, { type: 'turn', ...entry, isLearnable, isObservable }).catch(warn);
  if (!isIncognito(session.id)) {
    const signs = {
      hasIdentity: usesIdentity,
      isInExperiment: isInExperiment(settings),
      sentiment: sentimentOf(prose),
    };
    await telemetry.record(session.id, at, { event: 'turn', ...signs }).catch(warn);
  }
  return turn;
}

interface PreparedReply {
  model: ChatModel;
  evidence: Evidence;
  record: (text: string, isCancelled: boolean) => Promise<void>;
}

async function prepare(
  conversation: Conversation,
  request: ReplyRequest,
  turn: AcceptedTurn,
  warn: Warn,
  signal: AbortSignal,
): Promise<PreparedReply> {
  const { knowledge, clock } = conversation;
  const styleFrom = (identity: IdentityData): ResolvedStyle | undefined =>
    turn.usesIdentity ? resolveStyle(identity, turn.mode, clock.now(), turn.wishes) : undefined;
  const { model, catalogue, routingReason } = await chooseModel(
    conversation,
    request,
    styleFrom(turn.identity),
    warn,
    signal,
  );
  const { destination } = model;
  const wasInformed = destination.isLocal || (await conversation.privacy()).consents.includes(destination.id);
  if (!wasInformed) warn(needsConsent(destination, 'tell it anything that it has learned about you'));

  const style = styleFrom(wasInformed ? turn.identity : NO_IDENTITY);
  const wishes = style ? turn.wishes : [];
  const { messages, kept } = composePrompt(
    {
      soul: await conversation.soul().catch((error: unknown) => (warn(error), DEFAULT_SOUL)),
      ...(wasInformed
        ? await memoryParts(conversation, turn.prose.text, catalogue, signal).catch(
            (error: unknown) => (warn(error), NO_MEMORIES),
          )
        : NO_MEMORIES),
      ...styleParts(style, wishes),
      history: historyParts(turn.session.turns, wasInformed ? undefined : destination),
      question: request.text,
    },
    model.contextTokens,
  );
  const recalled = factsIn(kept);
  const evidence = {
    model: model.name,
    destination,
    routingReason,
    summary: summarise(recalled, style, wishes),
    recalled,
    messages,
  };

  async function record(answer: string, isCancelled: boolean): Promise<void> {
    const { text } = await redact(answer, turn.secrets);
    const entry = {
      turn: turn.id,
      model: model.name,
      destination: destination.id,
      wasInformed,
      used: recalled.map(({ id }) => id),
      isCancelled,
    };
    const append = (isKept: boolean): Promise<void> =>
      knowledge.sessions.append(turn.session.id, { type: 'reply', ...entry, text: isKept ? text : '' });
    if (isIncognito(turn.session.id)) return append(true);
    // The reply may repeat something that was forgotten while it was being written.
    await knowledge.exclusively(async () =>
      append(turn.isKept && (await knowledge.forgettings()) === turn.forgettings),
    );
  }
  return { model, evidence, record };
}
