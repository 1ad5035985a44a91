import { asData, type Attachment } from '../../base/chat';
import { refusal } from '../../base/problem';
import { count as amount } from '../../base/text';
import { lengthWithin, messageTokens, type TokenCounter } from '../../base/tokens';
import type { Fact } from '../../facts/fact';
import { list, render, renderAttachment, renderExchange } from './layers';
import { type Exchange, NO_MESSAGE, type PromptParts } from './parts';

export interface Budget {
  window: number;
  /** What the prompt may take. */
  tokens: number;
  count: TokenCounter;
}

const CEILING = 9500;
const ROOM_FOR_REPLY = 0.25;
const SHARE_OF_PREFERENCES = 0.4;
const SHARE_OF_RULES_FOR_PATHS = 0.2;
/** Of what the standing layers leave. */
const SHARE_OF_HISTORY = 0.7;
/** Less of a file than this would only mislead. */
const FEWEST_ATTACHED_TOKENS = 30;

/** `reserved` is what the request takes besides its messages. */
export function budgetOf(window: number, count: TokenCounter, reserved = 0): Budget {
  return { window, count, tokens: Math.min(CEILING, Math.floor(window * (1 - ROOM_FOR_REPLY))) - reserved };
}

/** What goes first when the prompt is too long. The soul, the guide and the question are not among them. */
const CASCADE = [
  'passages',
  'memories',
  'relations',
  'history',
  'attachments',
  'agenda',
  'goals',
  'exemplars',
  'rules',
  'preferences',
  'furtherWishes',
  'userContext',
] as const;

/** The parts that fit. Refuses a message that would not fit even alone. */
export function fitToBudget(parts: PromptParts, budget: Budget): PromptParts {
  const left = (candidate: PromptParts): number => roomLeft(candidate, budget);
  const shortfall = -left({ ...parts, ...Object.fromEntries(CASCADE.map((layer) => [layer, []])) });
  if (shortfall > 0) throw tooLong(parts, budget, shortfall);

  // Hundreds of rules must not crowd out the chat, nor a long chat every memory, so each is first held to a share.
  // Neither share depends on the message, so that warming can foresee both.
  const preferences = preferencesWithin(parts.preferences, budget);
  const room = left({ ...parts, ...NO_MESSAGE, preferences, history: [], goals: [], agenda: [] }) * SHARE_OF_HISTORY;
  let kept: PromptParts = {
    ...parts,
    preferences,
    rules: firstThatFit(parts.rules, budget.tokens * SHARE_OF_RULES_FOR_PATHS, budget.count),
    history: recentHistory(parts.history, room, budget.count),
    attachments: parts.attachments.filter(({ isAmbient }) => !isAmbient),
  };
  const withAttached = (added: readonly Attachment[], held: readonly Attachment[]): PromptParts => ({
    ...kept,
    attachments: [...fitAttachments(added, left({ ...kept, attachments: held }), budget.count), ...held],
  });
  // Cut to the whole budget first, so that the cascade never measures more than that.
  const asked = kept.attachments;
  kept = { ...kept, attachments: fitAttachments(asked, budget.tokens * 2, budget.count) };
  for (const layer of CASCADE) {
    if (layer === 'attachments' && left(kept) < 0) kept = withAttached(asked, []);
    while (kept[layer].length > 0 && left(kept) < 0) {
      const remaining = Math.floor(kept[layer].length * 0.75);
      const all = kept[layer];
      const losesOldest = layer === 'history' || layer === 'passages';
      kept = { ...kept, [layer]: losesOldest ? all.slice(all.length - remaining) : all.slice(0, remaining) };
    }
  }
  const ambient = parts.attachments.filter(({ isAmbient }) => isAmbient);
  return ambient.length > 0 ? withAttached(ambient, kept.attachments) : kept;
}

/** Those that the system message has room for. */
export function preferencesWithin(preferences: readonly Fact[], { tokens, count }: Budget): readonly Fact[] {
  return firstThatFit(preferences, tokens * SHARE_OF_PREFERENCES, count);
}

export function roomLeft(parts: PromptParts, { tokens, count }: Budget): number {
  return tokens - messageTokens(render(parts), count);
}

function tooLong({ soul, question }: PromptParts, { tokens, count }: Budget, shortfall: number): Error {
  const culprit = count(soul) > count(question) ? 'SOUL.md' : 'it';
  return refusal(
    `This message needs about ${tokens + shortfall} tokens, and the model has room for ${tokens}. Shorten ${culprit}, or use a model with a larger window.`,
  );
}

/** Shares the room evenly. What a short attachment does not need goes to the longer ones, which lose their ends. */
export function fitAttachments(attachments: readonly Attachment[], room: number, count: TokenCounter): Attachment[] {
  const sizeOf = (attachment: Attachment): number => count(`${renderAttachment(attachment)}\n\n`);
  const smallestFirst = attachments.toSorted((a, b) => a.text.length - b.text.length);
  const fitted = new Map<Attachment, Attachment>();
  for (const [index, attachment] of smallestFirst.entries()) {
    const share = room / (smallestFirst.length - index);
    const kept = sizeOf(attachment) <= share ? attachment : cutTo(attachment, share, sizeOf, count);
    if (kept) fitted.set(attachment, kept);
    room -= kept ? sizeOf(kept) : 0;
  }
  return attachments.flatMap((attachment) => fitted.get(attachment) ?? []);
}

function cutTo(
  attachment: Attachment,
  share: number,
  sizeOf: (attachment: Attachment) => number,
  count: TokenCounter,
): Attachment | undefined {
  const { text } = attachment;
  const notice = (rest: string): string => `\n[${amount(rest.split('\n').length, 'more line')} left out to fit]`;
  const room = share - sizeOf({ ...attachment, text: notice(text) }) - 2;
  if (room < FEWEST_ATTACHED_TOKENS) return undefined;
  const length = lengthWithin(text, room, (start) => count(asData(start)));
  const lineEnd = text.lastIndexOf('\n', length);
  const end = lineEnd > length / 2 ? lineEnd : length;
  return { ...attachment, text: text.slice(0, end) + notice(text.slice(end + 1)) };
}

function firstThatFit(facts: readonly Fact[], room: number, count: TokenCounter): readonly Fact[] {
  const overflow = facts.findIndex(({ text }) => (room -= count(`${list([text])}\n`)) < 0);
  return overflow < 0 ? facts : facts.slice(0, overflow);
}

/** Drops old turns in steps of half the room, so that most turns start as the one before did and hit the cache. */
function recentHistory(history: readonly Exchange[], room: number, count: TokenCounter): readonly Exchange[] {
  const sizes = history.map((exchange) => messageTokens(renderExchange(exchange), count));
  const excess = sizes.reduce((sum, size) => sum + size, 0) - room;
  if (excess <= 0) return history;
  const step = 2 ** Math.floor(Math.log2(Math.max(2, room / 2)));
  let toDrop = Math.ceil(excess / step) * step;
  const first = sizes.findIndex((size) => (toDrop -= size) + size <= 0);
  const lastFits = (sizes.at(-1) ?? 0) <= room;
  return first >= 0 ? history.slice(first) : history.slice(lastFits ? -1 : history.length);
}
