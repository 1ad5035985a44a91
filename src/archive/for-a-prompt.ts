import { terms } from '../base/terms';
import type { Passage } from '../protocol/passages';
import { concernOf } from './cues';
import { searchableText } from './cutting';
import { type Found, NewerValues, type PairReader } from './newer-values';
import { partsOf } from './parts';
import type { Question } from './question';
import type { Match, Weights } from './ranking';
import type { Row } from './shard';
import { supersedes } from './superseding';
import { notYetShown, type Shown } from './withholding';

/** Fitted to scripts/eval/cases/workdays.jsonl, and rounded. `recency` is chosen: those cases have no dates. */
export const FOR_A_PROMPT: Weights = {
  meaning: 16,
  wholeMessage: 0,
  keyword: 1.2,
  followsMatch: 0.5,
  lasting: 0.5,
  proposal: 1.8,
  unusual: 18,
  recency: 3,
};

/** The least `fit`, where 16 is a cosine of 1. */
const FLOORS = {
  /** Of a passage for a message, by what `concernOf` says of that. An unrelated question is to get none. */
  general: 5.5,
  unclear: 3,
  work: 0.5,
  /** For a message about the work, where there is no meaning to go by: about one rare word in common. */
  keywords: 2.5,
  /** Added for each step of log-odds against a passage's lasting. */
  passing: 1,
};
/** Without meaning to go by, the share of the question's terms that a passage must have. */
const LEAST_COVERAGE = 0.3;
/** Each may cost the reading of a log. */
const MOST_TRIED = 20;

/** The passages that bear on a message enough to enter its prompt, oldest first. `shown` is asked only if some do. */
export async function bearingAmong(
  matches: readonly Match[],
  question: Question,
  read: (row: Row) => Promise<Passage | undefined>,
  { limit, shown, tagger }: { limit: number; shown: () => Shown; tagger?: PairReader },
): Promise<Passage[]> {
  const relevant = aboveTheFloor(matches, question.text).slice(0, MOST_TRIED);
  if (relevant.length === 0) return [];
  const inPrompt = shown();
  const asked = partsOf(question.text).all;
  const newer = new NewerValues(question, matches, read, tagger);
  const sources = inPrompt.memories.flatMap((memory) => memory.sources);
  const chosen = new Map<number, Found>();

  async function consider(row: Row, { onlyIfSuperseded = false } = {}): Promise<void> {
    const first = await read(row);
    if (!first) return;
    const line = [{ row, passage: first }, ...(await newer.after({ row, passage: first }))];
    const newest = line.pop() as Found;
    const older = line.map(({ passage }) => passage.turn);
    if (onlyIfSuperseded && older.length === 0) return;
    // Even if the prompt has its words, it is by this passage that an outdated memory leaves.
    const outdatesMemory = sources.some(({ turn }) => older.includes(turn));
    const passage = notYetShown(newest.passage, inPrompt) ?? (outdatesMemory ? newest.passage : undefined);
    if (!passage || !addsTo(asked, passage) || isOutdatedBy(inPrompt, passage, question)) return;
    const all = [...new Set([...(chosen.get(newest.row.key)?.passage.supersedes ?? []), ...older])];
    chosen.set(newest.row.key, {
      row: newest.row,
      passage: all.length > 0 ? { ...passage, supersedes: all } : passage,
    });
  }

  // First what taught the prompt's memories: an outdated one does more harm than a passage that is missing.
  const taughtAtMs = new Set(sources.map(({ at, orderedAt }) => Date.parse(orderedAt ?? at)));
  for (const { row } of relevant) {
    if (chosen.size < limit && taughtAtMs.has(row.orderMs)) await consider(row, { onlyIfSuperseded: true });
  }
  for (const { row } of relevant) {
    if (chosen.size < limit && !isCorrected(row, relevant)) await consider(row);
  }
  return [...chosen.values()].sort((a, b) => a.row.orderMs - b.row.orderMs).map(({ passage }) => passage);
}

function aboveTheFloor(matches: readonly Match[], text: string): Match[] {
  // "Go on" or "thanks" was said a hundred times, and what came next has nothing to do with this time.
  const concern = terms(text).length < 2 ? 'general' : concernOf(text);
  return matches.filter(({ hasMeaning, fit, fitInContext, coverage, row }) => {
    if (concern === 'general') return hasMeaning ? fit >= FLOORS.general : coverage >= 2 * LEAST_COVERAGE;
    const doubt = row.hasProposal ? 0 : FLOORS.passing * Math.min(4, Math.max(0, -row.lasting));
    if (hasMeaning) return fitInContext >= FLOORS[concern] + doubt;
    return coverage >= LEAST_COVERAGE || (concern === 'work' && fitInContext >= FLOORS.keywords + doubt);
  });
}

/** Whether it is a request that the next message answers with a verdict or a rule. That one says more. */
function isCorrected({ log, turn, lasting }: Row, matches: readonly Match[]): boolean {
  return (
    lasting < 0 &&
    matches.some(({ row }) => (row.hasProposal || row.lasting > 0) && row.log === log && row.turn === turn + 1)
  );
}

/** The same request, made once before, tells the model nothing. */
function addsTo(asked: ReadonlySet<string>, passage: Passage): boolean {
  return [...partsOf(searchableText(passage)).all].some((term) => !asked.has(term));
}

/** What was given to `/remember` or typed into the sidebar is in no chat, and may be the last word. */
function isOutdatedBy({ memories }: Shown, passage: Passage, question: Question): boolean {
  return memories.some(
    ({ text, sources }) => sources.some(({ at }) => at > passage.time) && supersedes(text, passage.text, question.text),
  );
}
