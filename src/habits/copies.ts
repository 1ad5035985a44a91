import { crc32 } from 'node:zlib';
import { words } from '../base/text';
import { MINUTE } from '../base/time';
import type { NotedClause, NotedTurn } from './notes';

const SKETCH_SIZE = 16;
/** The share of their pairs of words that two copies of a message have in common. */
const COPY = 0.65;
/** Nobody types so many of the same words twice. */
const PASTED = { message: 20, sentence: 12 };
/** Within this time, the same short message in a new chat was sent again because the first went wrong. */
const RESEND_MS = 30 * MINUTE;

/** The least hash of a message's pairs of words, under each of several hash functions. Like messages share most. */
export function sketchOf(text: string): Pick<NotedTurn, 'sketch' | 'isLong'> {
  const all = words(text);
  const pairs = all.map((word, at) => crc32(`${word} ${all[at + 1] ?? ''}`));
  const sketch = Array.from({ length: SKETCH_SIZE }, (_, seed) =>
    pairs.reduce((least, pair) => Math.min(least, Math.imul(pair, 0x9e3779b1 * (2 * seed + 1)) >>> 12), 2 ** 20),
  );
  return { sketch, isLong: all.length >= PASTED.message };
}

export function pastedKeyOf(sentence: string): number | undefined {
  const all = words(sentence);
  return all.length >= PASTED.sentence ? crc32(all.join(' ')) : undefined;
}

interface Said {
  chat: string;
  atMs: number;
  noted: Pick<NotedTurn, 'sketch' | 'isLong'>;
  clause: Pick<NotedClause, 'pasted'>;
}

/** The first for each time that the user had to say it: one for a chat, and one for all copies of a message. */
export function occasionsAmong<One extends Said>(sayings: readonly One[]): One[] {
  const occasions: One[] = [];
  const [chats, pasted] = [new Set<string>(), new Set<number | undefined>()];
  // Copies share most of a sketch, and so nearly always one of its first few numbers.
  const bySketch = new Map<number, One[]>();
  for (const one of sayings) {
    if (chats.has(one.chat) || pasted.has(one.clause.pasted)) continue;
    const leads = one.noted.sketch.slice(0, SKETCH_SIZE / 2);
    if (leads.some((lead) => bySketch.get(lead)?.some((other) => isCopy(one, other)))) continue;
    occasions.push(one);
    chats.add(one.chat);
    if (one.clause.pasted !== undefined) pasted.add(one.clause.pasted);
    for (const lead of leads) if (!bySketch.get(lead)?.push(one)) bySketch.set(lead, [one]);
  }
  return occasions;
}

function isCopy(one: Said, other: Said): boolean {
  if (!(one.noted.isLong && other.noted.isLong) && Math.abs(one.atMs - other.atMs) > RESEND_MS) return false;
  return one.noted.sketch.filter((hash, at) => hash === other.noted.sketch[at]).length >= COPY * SKETCH_SIZE;
}
