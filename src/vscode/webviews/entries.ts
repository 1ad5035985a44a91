import { REPLY_CUT } from '../../base/problem';
import { SCOPE_NAMES } from '../../base/scope-names';
import type { Action } from '../../protocol/actions';
import { type Receipt, type TurnEvent, withLead } from '../../protocol/events';
import type { TranscriptTurn } from '../../protocol/views';
import type { ChatEntry, ShownReceipt } from '../../protocol/webview-chat';

let lastKey = 0;

export function newEntry(text: string): ChatEntry {
  return { key: ++lastKey, text, status: 'running', reply: '', receipts: [], warnings: [] };
}

/** The entry as it was before any answer: what was logged and learned stays. */
export function restarted({ key, text, turn, newMode, receipts }: ChatEntry): ChatEntry {
  return { key, text, turn, newMode, receipts, status: 'running', reply: '', warnings: [] };
}

export function withEvent(entry: ChatEntry, event: Exclude<TurnEvent, { type: 'session' }>): ChatEntry {
  switch (event.type) {
    case 'accepted':
      return { ...entry, turn: event.turn, newMode: event.modeChanged ? event.mode : entry.newMode };
    case 'prompt':
      return {
        ...entry,
        prompts: [...(entry.prompts ?? []), event.evidence],
        model: event.evidence.model,
      };
    case 'attached':
      return { ...entry, attached: event.labels };
    case 'progress':
      return { ...entry, progress: event.text };
    case 'warning':
      return { ...entry, warnings: [...entry.warnings, event.problem] };
    case 'text':
      return {
        ...entry,
        reply: entry.reply + event.text,
        ...(event.place && { places: [...(entry.places ?? []), event.place] }),
      };
    case 'result':
      return withReceipts({ ...entry, result: event.result }, event.result.receipts ?? []);
    case 'tool':
      return { ...entry, tools: [...(entry.tools ?? []), event.label] };
    case 'done':
      return { ...entry, status: event.cancelled ? 'stopped' : 'done' };
    case 'error':
      return { ...entry, status: 'failed', error: withLead(event) };
  }
}

export function entriesOf(transcript: readonly TranscriptTurn[]): ChatEntry[] {
  return transcript.map((turn, index) => ({
    ...newEntry(turn.text),
    status: turn.reply === undefined ? 'unanswered' : turn.isStopped ? 'stopped' : 'done',
    turn: turn.id,
    newMode: turn.mode === (transcript[index - 1]?.mode ?? 'general') ? undefined : turn.mode,
    reply: turn.reply ?? '',
    warnings: turn.isCut ? [REPLY_CUT] : [],
    model: turn.model,
    verdict: turn.verdict,
    receipts: turn.receipts,
  }));
}

/** Adds receipts, or updates those that are shown already, in place. */
export function withReceipts(entry: ChatEntry, receipts: readonly Receipt[]): ChatEntry {
  const byId = new Map<string, ShownReceipt>(entry.receipts.map((receipt) => [receipt.id, receipt]));
  for (const receipt of receipts) if (!byId.get(receipt.id)?.closedAs) byId.set(receipt.id, receipt);
  return { ...entry, receipts: [...byId.values()] };
}

/** Shows the receipts that the log has now, and those that the user closed here. */
export function withOnlyReceipts(entry: ChatEntry, receipts: readonly Receipt[]): ChatEntry {
  const kept = entry.receipts.filter(({ id, closedAs }) => closedAs ?? receipts.some((receipt) => receipt.id === id));
  return withReceipts({ ...entry, receipts: kept }, receipts);
}

/** Notes an action on its receipt, unless the log will give a new receipt for it, which it does not for a command. */
export function withAction(entry: ChatEntry, action: Action): ChatEntry {
  const isFinal = action.type === 'undo' || action.type === 'dismiss';
  if (!('id' in action) || (entry.turn && !isFinal)) return entry;
  const closedAs = describeAction(action);
  return {
    ...entry,
    receipts: entry.receipts.map((shown) => (shown.id === action.id ? { ...shown, closedAs } : shown)),
  };
}

function describeAction(action: Action): string {
  switch (action.type) {
    case 'undo':
      return 'Undone';
    case 'dismiss':
      return 'Dismissed';
    case 'accept':
      return 'Accepted';
    case 'edit':
      return `Changed to: ${action.text}`;
    case 'move':
      return `Now kept ${SCOPE_NAMES[action.scope]}`;
    default:
      return 'Done';
  }
}

/** A log only grows, unless something in it was forgotten. */
export function hasLostText(before: readonly TranscriptTurn[], after: readonly TranscriptTurn[]): boolean {
  const now = new Map(after.map((turn) => [turn.id, turn]));
  return before.some(({ id, text, reply }) => now.get(id)?.text !== text || (reply && now.get(id)?.reply !== reply));
}
