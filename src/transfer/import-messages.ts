import { setImmediate } from 'node:timers/promises';
import type { TurnRecord } from '../archive/session';
import { LIMITS } from '../base/limits';
import { redact } from '../base/redaction';
import { count, oneLine, shorten } from '../base/text';
import { oldestFirst } from '../base/time';
import type { Uses } from '../knowledge/services';
import { ownProse } from '../archive/own-prose';
import { isOffTheRecord } from '../learning/plain-commands';
import type { Message } from './chat-formats';
import { batchesOf, enqueue, importedIds } from './import-queue';
import type { Plan, Watch } from './plan';

interface Source {
  title: string;
  messages: readonly Message[];
  /** What could not be read, as sentences. */
  flaws?: readonly string[];
  /** The date of a message that has none. */
  savedMs: number;
}

type Dated = Message & { atMs: number };

const SAMPLES = 5;
const MOST_FLAWS_SHOWN = 20;
const TOO_LONG = `Longer than ${LIMITS.messageBytes / 1024} KB`;

/** Picks the messages that are worth queueing, oldest first, since a retraction must come after what it takes back. */
export async function planMessages(
  services: Uses<'clock' | 'knowledge'>,
  source: Source,
  { signal }: Required<Watch>,
): Promise<Plan> {
  const { title, messages, flaws = [], savedMs } = source;
  const known = await importedIds(services.knowledge);
  const nowMs = services.clock.now().getTime();
  const left = new Map<string, number>();
  const fresh = new Map<string, Dated>();
  for (const batch of batchesOf(messages)) {
    await setImmediate(undefined, { signal });
    for (const message of batch) {
      const reason = known.has(message.id) ? 'Imported before' : reasonToLeave(message.text);
      if (reason) left.set(reason, (left.get(reason) ?? 0) + 1);
      // A date in the future would outrank all that the user says until then.
      else fresh.set(message.id, { ...message, atMs: Math.max(0, Math.min(message.atMs ?? savedMs, nowMs)) });
    }
  }
  const wanted = [...fresh.values()].sort((a, b) => a.atMs - b.atMs);
  const leftOut = [
    ...[...left].map(([reason, amount]) => `${reason}: ${amount.toLocaleString('en')}.`),
    ...flaws.slice(0, MOST_FLAWS_SHOWN),
    ...(flaws.length > MOST_FLAWS_SHOWN ? [`And ${count(flaws.length - MOST_FLAWS_SHOWN, 'more such flaw')}.`] : []),
  ];
  const shown = wanted.map(({ text, atMs }) => ({ text, at: new Date(atMs).toISOString() }));
  for (const sample of shown.slice(-SAMPLES)) sample.text = (await redact(sample.text)).text;
  const where = [
    'What is about you will hold everywhere, and what is about a project only in this one.',
    'The messages stay in this project’s archive until you delete them.',
  ];
  return {
    kind: 'messages',
    title,
    isEmpty: wanted.length === 0,
    lines: describeMessages(shown, where, leftOut),
    async carryOut(active, watch) {
      const queued = await queue(active, wanted, watch);
      return [`Imported ${count(queued, 'message')} of ${title}, to be learned from.`, ...leftOut];
    },
  };
}

async function queue(
  services: Uses<'knowledge' | 'settings'>,
  messages: readonly Dated[],
  watch: Required<Watch>,
): Promise<number> {
  const settings = services.settings();
  const isObservable = settings['identity.enabled'] && settings['identity.extraction.enabled'];
  const known = await importedIds(services.knowledge);
  const fresh = messages.filter(({ id }) => !known.has(id));
  // A reply may repeat what it was told, so none is quoted that answers a message which stays out, or follows a secret.
  const kept = new Set(fresh.map(({ id }) => id));
  const withSecrets = new Set<string>();
  let done = 0;
  await enqueue(services.knowledge, batchesOf(fresh), async (batch) => {
    watch.onProgress(done, fresh.length);
    watch.signal.throwIfAborted();
    done += batch.length;
    const turns: TurnRecord[] = [];
    for (const { id, text: written, atMs, source, chat, proposal } of batch) {
      const { text } = await redact(written);
      if (text !== written) withSecrets.add(chat);
      const isQuotable = proposal && kept.has(proposal.answering) && !withSecrets.has(chat);
      const quoted = isQuotable ? (await redact(proposal.text)).text : undefined;
      const at = new Date(atMs).toISOString();
      turns.push(importedTurn({ id, at, text, source, chat, proposal: quoted }, isObservable));
    }
    return turns;
  });
  return done;
}

export function reasonToLeave(text: string): string | undefined {
  if (Buffer.byteLength(text) > LIMITS.messageBytes) return TOO_LONG;
  const prose = ownProse(text);
  if (!/\p{L}/u.test(prose.text)) return 'Only code or pasted text';
  return isOffTheRecord(prose) ? 'Off the record' : undefined;
}

export function importedTurn(
  {
    id,
    at,
    text,
    source,
    chat,
    proposal,
  }: Pick<TurnRecord, 'id' | 'at' | 'text' | 'proposal'> & Pick<Message, 'source' | 'chat'>,
  isObservable: boolean,
): TurnRecord {
  return {
    type: 'turn',
    id,
    at,
    text,
    mode: 'general',
    isModeChosen: false,
    isLearnable: true,
    isObservable,
    imported: { from: 'chat', length: text.length, source, chat },
    ...(proposal && { proposal }),
  };
}

/** A preview, which quotes the newest messages. Those must have no secrets. */
export function describeMessages(
  messages: readonly Pick<TurnRecord, 'text' | 'at'>[],
  where: readonly string[],
  leftOut: readonly string[],
): string[] {
  if (messages.length === 0) return ['There is nothing new to learn from.', ...leftOut];
  const sorted = messages.toSorted(oldestFirst);
  const days = new Set([sorted[0], sorted.at(-1)].map((one) => one?.at.slice(0, 10)));
  return [
    `${count(messages.length, 'message')} to learn from, written by you (${[...days].join(' to ')}).`,
    ...where,
    ...leftOut,
    ...sorted.slice(-SAMPLES).map(({ text }) => `“${shorten(oneLine(ownProse(text).text), 100)}”`),
  ];
}
