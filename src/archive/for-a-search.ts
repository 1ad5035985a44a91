import type { Passage } from '../protocol/passages';
import { type Found, isSuccessor } from './newer-values';
import type { Question } from './question';
import type { Match, Weights } from './ranking';
import type { Row } from './shard';

/** Fitted to scripts/eval/cases/past-chats.jsonl, and rounded. Whoever searches names what they want, and may well want a task. */
export const FOR_A_SEARCH: Weights = {
  meaning: 12,
  wholeMessage: 0.6,
  keyword: 3.5,
  followsMatch: 0,
  lasting: 0.1,
  proposal: 0,
  unusual: 0,
  recency: 0.3,
};

/** Of a result that has few words of the search, or none. */
const LEAST_FIT = { strict: 5, loose: 2.25 };

/** The best passage of each message. One that gives a newer value comes ahead of the one that it supersedes. */
export async function resultsAmong(
  matches: readonly Match[],
  question: Question,
  read: (row: Row) => Promise<Passage | undefined>,
  { limit, isStrict }: { limit: number; isStrict: boolean },
): Promise<Passage[]> {
  const isCloseEnough = ({ fit, coverage }: Match): boolean =>
    isStrict ? coverage > 0.5 || fit >= LEAST_FIT.strict : coverage > 0 || fit >= LEAST_FIT.loose;
  const found: Found[] = [];
  for (const { row } of matches.filter(isCloseEnough)) {
    if (found.length >= limit) break;
    if (found.some((other) => other.row.log === row.log && other.row.turn === row.turn)) continue;
    const passage = await read(row);
    if (!passage) continue;
    const older = found.findIndex((other) => isSuccessor({ row, passage }, other, question));
    found.splice(older < 0 ? found.length : older, 0, { row, passage });
  }
  return found.map(({ passage }) => passage);
}
