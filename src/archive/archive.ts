import { join } from 'node:path';
import { terms } from '../base/terms';
import { cosine } from '../base/vectors';
import type { Passage } from '../protocol/passages';
import { concernOf } from './cues';
import { searchableText } from './cutting';
import { LEAST_LASTING } from './lasting';
import { PassageIndex } from './passage-index';
import type { Question } from './question';
import { type Match, rank, type Weights } from './ranking';
import { passageOf } from './rows';
import type { SessionLogs } from './session-logs';
import type { Row } from './shard';
import { ALIKE, partsOf, supersedes } from './superseding';
import { inForce, notYetShown, type Shown, type Withheld } from './withholding';

/** Fitted to scripts/eval/cases/workdays.jsonl, and rounded. `recency` is chosen: those cases have no dates. */
export const FOR_A_PROMPT: Weights = {
  meaning: 16,
  keyword: 1.5,
  followsMatch: 0.7,
  lasting: 0.8,
  proposal: 1.5,
  commonplace: 20,
  recency: 2,
};
/** Whoever searches names what they want, and may well want a task. */
const FOR_A_SEARCH: Weights = {
  ...FOR_A_PROMPT,
  keyword: 2.5,
  followsMatch: 0,
  lasting: 0.2,
  proposal: 0,
  commonplace: 0,
  recency: 0.3,
};

/** The least `fit`, where 16 is a cosine of 1. */
export const FLOORS = {
  /** Of a result of a search that shares no word with it. */
  found: 3,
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
const MOST_RIVALS = 4;

/** The user's own words in one project's chats, to be searched. */
export class Archive {
  readonly index: PassageIndex;

  constructor(
    userFolder: string,
    private readonly logs: SessionLogs,
  ) {
    this.index = new PassageIndex(join(userFolder, 'archive'), logs);
  }

  /** The best matches. One that gives a newer value comes ahead of the one that it supersedes. `isStrict` leaves out the loose ones. */
  async search(
    question: Question,
    limit: number,
    withheld: Withheld,
    now: Date,
    { isStrict = false } = {},
  ): Promise<Passage[]> {
    const matches = distinct(rank(await this.index.shards(), question, FOR_A_SEARCH, now.getTime())).filter(
      ({ fit, coverage }) => (isStrict ? coverage > 0.5 || fit >= FLOORS.general : coverage > 0 || fit >= FLOORS.found),
    );
    const found: Found[] = [];
    for (const { row } of matches) {
      if (found.length >= limit) break;
      const passage = await this.read(row, withheld);
      if (!passage) continue;
      const older = found.findIndex((other) => isSuccessor({ row, passage }, other, question));
      found.splice(older < 0 ? found.length : older, 0, { row, passage });
    }
    return found.map(({ passage }) => passage);
  }

  /** The passages that bear on a message enough to enter its prompt, oldest first. `shown` is asked only if some do. */
  async bearingOn(
    question: Question,
    limit: number,
    withheld: Withheld,
    now: Date,
    shown: () => Shown,
  ): Promise<Passage[]> {
    const matches = distinct(rank(await this.index.shards(), question, FOR_A_PROMPT, now.getTime()));
    const relevant = aboveTheFloor(matches, question.text).slice(0, MOST_TRIED);
    if (relevant.length === 0) return [];
    const inPrompt = shown();
    const asked = partsOf(question.text).all;
    const chosen = new Map<number, Found>();
    for (const { row } of relevant) {
      if (chosen.size >= limit) break;
      if (isCorrected(row, relevant)) continue;
      const first = await this.read(row, withheld);
      if (!first) continue;
      const newest = await this.newest({ row, passage: first }, matches, question, withheld);
      const passage = notYetShown(newest.passage, inPrompt);
      if (!passage || !addsTo(asked, passage) || isOutdatedBy(inPrompt, passage, question)) continue;
      const older = newest.row === row ? chosen.get(row.key)?.passage.supersedes : first.turn;
      chosen.set(newest.row.key, { row: newest.row, passage: older ? { ...passage, supersedes: older } : passage });
    }
    return [...chosen.values()].sort((a, b) => a.row.orderMs - b.row.orderMs).map(({ passage }) => passage);
  }

  /** Follows a passage through whatever has superseded it. That is on the same subject, and so among the matches. */
  private async newest(
    found: Found,
    matches: readonly Match[],
    question: Question,
    withheld: Withheld,
  ): Promise<Found> {
    const rivals = matches
      .filter(({ row }) => isLater(row, found.row))
      .map(({ row }) => ({ row, likeness: cosineOf(row, found.row) ?? sharedShare(row, found.row) }))
      .filter(({ likeness }) => likeness >= ALIKE)
      .sort((a, b) => b.likeness - a.likeness);
    for (const { row } of rivals.slice(0, MOST_RIVALS)) {
      const passage = await this.read(row, withheld);
      if (passage && isSuccessor({ row, passage }, found, question))
        return this.newest({ row, passage }, matches, question, withheld);
    }
    return found;
  }

  /** From the log, which is the truth. One that cannot be read has no passages. */
  private async read(row: Row, withheld: Withheld): Promise<Passage | undefined> {
    const log = await this.logs.read(row.log).catch(() => undefined);
    const [passage, turn] = [log && passageOf(log, row), log?.turns[row.turn]];
    return passage && turn && inForce(passage, turn, log?.turns[row.turn - 1], withheld);
  }
}

interface Found {
  row: Row;
  passage: Passage;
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

/** The best of each wording. */
function distinct(matches: readonly Match[]): Match[] {
  const seen = new Set<number>();
  return matches.filter(({ row }) => !seen.has(row.key) && seen.add(row.key));
}

/** The same request, made once before, tells the model nothing. */
function addsTo(asked: ReadonlySet<string>, passage: Passage): boolean {
  return [...partsOf(searchableText(passage)).all].some((term) => !asked.has(term));
}

function isSuccessor(later: Found, earlier: Found, { text }: Question): boolean {
  return (
    isLater(later.row, earlier.row) &&
    later.row.lasting >= LEAST_LASTING &&
    supersedes(later.passage.text, earlier.passage.text, text, cosineOf(later.row, earlier.row))
  );
}

/** What was given to `/remember` or typed into the sidebar is in no chat, and may be the last word. */
function isOutdatedBy({ memories }: Shown, passage: Passage, question: Question): boolean {
  return memories.some(
    ({ text, sources }) => sources.some(({ at }) => at > passage.time) && supersedes(text, passage.text, question.text),
  );
}

function isLater(one: Row, other: Row): boolean {
  return (
    one.orderMs > other.orderMs || (one.orderMs === other.orderMs && one.log === other.log && one.turn > other.turn)
  );
}

function cosineOf({ vector: one }: Row, { vector: other }: Row): number | undefined {
  return one && other && one.values.length === other.values.length ? cosine(one, other) : undefined;
}

function sharedShare({ terms: one }: Row, { terms: other }: Row): number {
  return one.filter((term) => other.includes(term)).length / Math.max(1, Math.min(one.length, other.length));
}
