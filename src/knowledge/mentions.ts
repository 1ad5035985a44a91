import { EVERYDAY_TERMS } from '../base/everyday-terms';
import { terms } from '../base/terms';
import { sentences } from '../base/text';
import type { Memory } from '../memory/memory';
import { PhraseFinder } from '../memory/phrase-finder';
import { Eraser } from './eraser';
import { tombstoneOf } from './forgetting';
import type { Knowledge } from './knowledge';

export interface Sentence {
  turn: string;
  text: string;
}

/** What the user stated, in every project, history and suggestions included. The purge reports what cannot be read. */
export async function memoriesIn(everywhere: readonly Knowledge[]): Promise<Memory[]> {
  const memories = new Map<string, Memory>();
  for (const kind of everywhere.flatMap(({ kinds }) => kinds))
    for (const item of await kind.all().catch(() => [])) memories.set(item.id, kind.describe(item));
  return [...memories.values()].filter(({ kind }) => kind !== 'inferred');
}

/** All that a turn taught, and what was inferred from it. */
export async function taughtIn({ kinds }: Knowledge, turn: string): Promise<Memory[]> {
  const memories = await Promise.all(kinds.map(async (kind) => (await kind.all()).map((item) => kind.describe(item))));
  return memories.flat().filter(({ sources }) => sources[0].turn === turn);
}

export interface Matches {
  /** They have the very words. */
  named: Memory[];
  /** They have them in another form or order, without the small words, or only in a quote. */
  similar: Memory[];
  /** Whether any memory's quote has them, even one that says something else by now. */
  isQuoted: boolean;
}

export function matching(memories: readonly Memory[], subject: string): Matches {
  const finder = new PhraseFinder();
  const [phrases, wordings] = [finder.phrases([subject]), finder.wordings([subject])];
  const quotesOf = ({ sources }: Memory): string[] => sources.flatMap(({ quote, proposal = '' }) => [quote, proposal]);
  const about = memories.filter(({ statements }) => statements.some((text) => finder.has(text, phrases)));
  // "I play chess" names "User plays chess" by its quote.
  const named = about.filter((memory) =>
    [...memory.statements, ...(memory.isAsSaid() ? quotesOf(memory) : [])].some((text) =>
      finder.hasWording(text, wordings),
    ),
  );
  // A quote may be of a whole sentence, in which the words are about something else.
  const quoting =
    named.length > 0 ? [] : memories.filter((memory) => quotesOf(memory).some((text) => finder.has(text, phrases)));
  const similar = new Set([...about, ...quoting.filter((memory) => memory.isAsSaid())]);
  for (const memory of named) similar.delete(memory);
  return { named, similar: [...similar], isQuoted: named.length + quoting.length > 0 };
}

/** The sentences that the very words would take, besides those that go with the memories. */
export async function sentencesWithWording(
  everywhere: readonly Knowledge[],
  wording: string,
  going: readonly Memory[],
): Promise<string[]> {
  const eraser = new Eraser(tombstoneOf({ wording }, ''));
  const found: string[] = [];
  const look = (text: string): void => {
    if (!eraser.names(text)) return;
    const kept = new Set(sentences(eraser.scrub(text)));
    for (const sentence of sentences(text)) if (!kept.has(sentence)) found.push(sentence);
  };
  for await (const { text } of textsLeft(everywhere, going)) look(text);
  for (const text of await ownWords(everywhere)) look(text);
  return found;
}

/** For each subject, the sentences that have it in any form. Those that taught a memory which stays belong to that one. */
export async function sentencesAbout(
  everywhere: readonly Knowledge[],
  subjects: readonly string[],
  going: readonly Memory[] = [],
): Promise<Map<string, Sentence[]>> {
  const finder = new PhraseFinder();
  const subjectOf = new Map(
    subjects.flatMap((subject) => finder.phrases([subject]).map((one) => [one, subject] as const)),
  );
  const phrases = [...subjectOf.keys()];
  const found = new Map(subjects.map((subject) => [subject, [] as Sentence[]]));
  if (phrases.length === 0) return found;
  const gone = new Set(going.map(({ id }) => id));
  const quotesIn = new Map<string, string[]>();
  for (const { id, sources } of await memoriesIn(everywhere)) {
    if (gone.has(id)) continue;
    for (const { turn, quote } of sources) quotesIn.set(turn, [...(quotesIn.get(turn) ?? []), ...sentences(quote)]);
  }
  for await (const { turn, text: whole } of textsLeft(everywhere, going)) {
    if (!finder.has(whole, phrases)) continue;
    const staying = finder.wordings(quotesIn.get(turn) ?? []);
    for (const text of sentences(whole).filter((sentence) => !finder.hasWording(sentence, staying))) {
      for (const phrase of finder.among(text, phrases)) found.get(subjectOf.get(phrase) ?? '')?.push({ turn, text });
    }
  }
  return found;
}

const SEGMENTER = new Intl.Segmenter(undefined, { granularity: 'word' });

/** The words by which another sentence may mention these memories. */
export function keywordsOf(memories: readonly Memory[]): string[] {
  const finder = new PhraseFinder();
  const isEveryday = (term: string): boolean =>
    EVERYDAY_TERMS.ofQuestions.has(term) || EVERYDAY_TERMS.ofStatements.has(term);
  const keywords = memories
    .flatMap(({ trace = '' }) => [...SEGMENTER.segment(trace)].map(({ segment }) => segment))
    .map((word) => word.replace(/['’]s$/, ''))
    .filter((word) => word.length > 1 && !word.includes(',') && !terms(word).some(isEveryday));
  return [
    ...new Map(keywords.flatMap((word) => finder.phrases([word]).map((one) => [one.join(), word] as const))).values(),
  ];
}

/** The messages and replies as they will be once `going` is forgotten. An exemplar may outlive its chat. */
async function* textsLeft(everywhere: readonly Knowledge[], going: readonly Memory[]): AsyncGenerator<Sentence> {
  const eraser = new Eraser(tombstoneOf({ memories: going }, ''));
  const replied = new Set<string>();
  for (const { sessions } of everywhere) {
    for await (const records of sessions.everyLog()) {
      for (const record of eraser.log(records)) {
        if (record.type === 'turn') yield { turn: record.id, text: record.text };
        if (record.type === 'turn' && record.proposal) yield { turn: record.id, text: record.proposal };
        if (record.type !== 'reply') continue;
        replied.add(record.turn);
        yield { turn: record.turn, text: record.text };
      }
    }
  }
  // The project's copy is the whole reply.
  for (const scope of ['workspace', 'global'] as const) {
    for (const { persona } of everywhere) {
      for (const { turn_id: turn, text } of await persona.exemplars(scope).catch(() => [])) {
        if (!replied.has(turn)) yield { turn, text: eraser.reply(turn, text) };
        replied.add(turn);
      }
    }
  }
}

/** The guide and the modes' prompts that the user wrote. */
async function ownWords(everywhere: readonly Knowledge[]): Promise<Set<string>> {
  const files = await Promise.all(everywhere.map(({ identity }) => identity.own.read().catch(() => undefined)));
  return new Set(
    files.flatMap((own) => [
      own?.identity?.prompt ?? '',
      ...Object.values(own?.context_overrides ?? {}).map(({ prompt }) => prompt),
    ]),
  );
}
