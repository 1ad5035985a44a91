import { z } from 'zod';
import { oneLine, type Range, sentenceRanges } from '../base/text';
import type { Tagger } from '../models/tagger/port';
import { ask, type Asker, type Task } from './asking';
import { type Candidate, findCandidates, locate, LONGEST_QUOTE } from './candidates';
import { findQuotations, type Prose } from '../archive/own-prose';
import { overlaps, piecesOf } from '../base/ranges';

const TASK: Task<{ english: string }> = {
  instruction: 'Translate each message into English, word for word. Never answer it.',
  examples: [
    ['Mein Bruder fährt Bus, ich nicht.', { english: "My brother drives a bus, I don't." }],
    ['这个按钮为什么不动？', { english: "Why doesn't this button move?" }],
    ['Corrige el error, por favor.', { english: 'Fix the error, please.' }],
  ],
  schema: z.object({ english: z.string() }),
};

/** A candidate in the translation, with the user's own words for it. */
export interface TranslatedCandidate extends Candidate {
  original: string;
}

/**
 * The tagger reads only English, and a small model translates far better than it judges. So the model translates each
 * sentence, the tagger marks the translation, and what is kept is the user's own clause in the same place.
 */
export async function findThroughEnglish(asker: Asker, tagger: Tagger, prose: Prose): Promise<TranslatedCandidate[]> {
  const ranges = sentenceRanges(prose.text)
    .flatMap((sentence) => piecesOf(prose.text, sentence, LONGEST_QUOTE))
    .filter(({ start, end }) => /\p{L}/u.test(prose.text.slice(start, end)));
  const sentences: { original: Range; english: Range }[] = [];
  let translation = '';
  for (const original of ranges) {
    const sentence = oneLine(prose.text.slice(original.start, original.end));
    const { reply } = await ask(asker, TASK, sentence, 40 + sentence.length * 2);
    const start = translation.length;
    translation += `${oneLine(reply.english)} `;
    sentences.push({ original, english: { start, end: translation.length } });
  }
  const english = { text: translation, quoted: findQuotations(translation) };
  const { spans } = await tagger.tag(translation);
  return findCandidates(english, spans).flatMap((candidate) => {
    const sentence = sentences.find((pair) => overlaps(pair.english, candidate));
    if (!sentence) return [];
    const isMarked = clauses(translation, sentence.english).map((clause) => overlaps(clause, candidate));
    const ownClauses = clauses(prose.text, sentence.original);
    const aligned =
      isMarked.length === ownClauses.length ? ownClauses.filter((_, index) => isMarked[index]) : ownClauses;
    const located = locate(prose, { start: aligned[0]?.start ?? 0, end: aligned.at(-1)?.end ?? 0 });
    return located ? [{ ...candidate, original: located.quote, isCut: located.isCut }] : [];
  });
}

function clauses(text: string, { start, end }: Range): Range[] {
  return [...text.slice(start, end).matchAll(/[^,，、;；]*\p{L}[^,，、;；]*/gu)].map(({ index, 0: clause }) => ({
    start: start + index,
    end: start + index + clause.length,
  }));
}
