// The tagger can lose a short clause in a list, so such a clause is read once more, apart from its neighbours.
import { type Range, sentenceRanges } from '../base/text';
import type { TaggedSpan, Tagger } from '../models/tagger/port';
import { CLEAR } from './certainty';
import { PLEASANTRY } from './introductions';
import { overlaps } from './ranges';

const HAS_OWNER = /^(?:I|my|we|our)\b/i;
const JOINT = /(?:,? and|,) (?=(?:I|my|we|our)\b)/gi;
const SURE_BY_ITSELF = 0.9;
/** Each clause costs one more reading, and the tagger sees no further than this at once. */
const CONTEXT_CHARACTERS = 240;

export async function withListedFacts(
  tagger: Tagger,
  text: string,
  found: readonly TaggedSpan[],
): Promise<TaggedSpan[]> {
  let spans = await besideClearFacts(tagger, text, found);
  for (const sentence of sentenceRanges(text)) {
    const clauses = ownClauses(text, sentence);
    const isRead = (clause: Range): boolean => spans.some((span) => isClear(span) && overlaps(span, clause));
    if (clauses.length < 2 || clauses.every(isRead)) continue;
    const facts = await asListOfFacts(tagger, text, sentence, clauses);
    if (facts) spans = [...spans.filter((span) => !overlaps(span, sentence)), ...facts];
  }
  return spans.sort((a, b) => a.start - b.start);
}

/** A clear fact shows that its sentence is meant, so a doubtful clause beside it counts if it is a fact by itself. */
async function besideClearFacts(tagger: Tagger, text: string, found: readonly TaggedSpan[]): Promise<TaggedSpan[]> {
  const clear = found.filter(isClear);
  const meant = sentenceRanges(text).filter(({ start, end }) =>
    clear.some((span) => start <= span.start && span.start < end),
  );
  const spans: TaggedSpan[] = [];
  for (const span of found) {
    const isListed = span.label === 'fact' && meant.some(({ start, end }) => start <= span.start && span.end <= end);
    const clause = text.slice(span.start, span.end);
    const [alone] = isListed && !clear.includes(span) ? (await tagger.tag(clause)).spans : [];
    const isFact =
      alone?.label === 'fact' && alone.probability >= SURE_BY_ITSELF && alone.end - alone.start === clause.length;
    spans.push(isFact && HAS_OWNER.test(clause) ? { ...span, probability: CLEAR } : span);
  }
  return spans;
}

/** The clauses of a statement such as "I am A, my B is C and we use D". None for any other sentence. */
function ownClauses(text: string, range: Range): Range[] {
  const sentence = text.slice(range.start, range.end).trimStart().replace(PLEASANTRY, '');
  const start = range.end - sentence.length;
  if (!HAS_OWNER.test(sentence) || sentence.includes('?')) return [];
  const joints = [...sentence.matchAll(JOINT)];
  const starts = [0, ...joints.map(({ index, 0: joint }) => index + joint.length)];
  const last = sentence.trimEnd().replace(/[.!]$/, '').length;
  return starts.map((from, index) => ({ start: start + from, end: start + (joints[index]?.index ?? last) }));
}

/**
 * Reads each clause in the place of the whole sentence, so that the sentences around it still count. Gives nothing unless
 * every one is a fact: in "I am a pirate and I want you to talk like one", the second tells what the first is.
 */
async function asListOfFacts(
  tagger: Tagger,
  text: string,
  sentence: Range,
  clauses: readonly Range[],
): Promise<TaggedSpan[] | undefined> {
  const facts: TaggedSpan[] = [];
  const near = sentenceRanges(text).filter(
    ({ start, end }) => end > sentence.start - CONTEXT_CHARACTERS && start < sentence.end + CONTEXT_CHARACTERS,
  );
  const before = text.slice(near[0]?.start, sentence.start);
  const after = text.slice(clauses.at(-1)?.end, near.at(-1)?.end);
  for (const clause of clauses) {
    const lead = before.padStart(sentence.start).padEnd(clause.start);
    const { spans } = await tagger.tag(lead + text.slice(clause.start, clause.end) + after);
    const fact = spans.find(({ start, end }) => start === clause.start && end === clause.end);
    if (fact?.label !== 'fact' || fact.probability < SURE_BY_ITSELF) return undefined;
    facts.push({ ...fact, probability: CLEAR });
  }
  return facts;
}

function isClear({ label, probability }: TaggedSpan): boolean {
  return label === 'fact' && probability >= CLEAR;
}
