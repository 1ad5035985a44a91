// The tagger can lose a short clause in a list, so such a clause is read once more, apart from its neighbours.
import { type Range, sentenceRanges } from '../base/text';
import type { TaggedSpan, Tagger } from '../models/tagger/port';
import { CLEAR } from './certainty';
import { overlaps } from './ranges';

const HAS_OWNER = /^(?:I|my|we|our)\b/i;
const JOINT = /(?:,? and|,) (?=(?:I|my|we|our)\b)/gi;
const SURE_BY_ITSELF = 0.9;
/** Each clause costs one more reading of the text. */
const MOST_CLAUSES = 8;

export async function withListedFacts(
  tagger: Tagger,
  text: string,
  found: readonly TaggedSpan[],
): Promise<TaggedSpan[]> {
  let spans = await besideClearFacts(tagger, text, found);
  let allowed = MOST_CLAUSES;
  for (const sentence of sentenceRanges(text)) {
    const clauses = ownClauses(text, sentence);
    const isRead = (clause: Range): boolean => spans.some((span) => isClear(span) && overlaps(span, clause));
    if (clauses.length < 2 || clauses.every(isRead) || (allowed -= clauses.length) < 0) continue;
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
function ownClauses(text: string, { start, end }: Range): Range[] {
  const sentence = text.slice(start, end);
  if (!HAS_OWNER.test(sentence.trimStart()) || sentence.includes('?')) return [];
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
  for (const clause of clauses) {
    const before = text.slice(0, sentence.start).padEnd(clause.start);
    const { spans } = await tagger.tag(before + text.slice(clause.start, clause.end) + text.slice(clauses.at(-1)?.end));
    const fact = spans.find(({ start, end }) => start === clause.start && end === clause.end);
    if (fact?.label !== 'fact' || fact.probability < SURE_BY_ITSELF) return undefined;
    facts.push({ ...fact, probability: CLEAR });
  }
  return facts;
}

function isClear({ label, probability }: TaggedSpan): boolean {
  return label === 'fact' && probability >= CLEAR;
}
