import { cosine } from '../base/vectors';
import type { Tagger } from '../models/tagger/port';
import type { Passage } from '../protocol/passages';
import { searchableText } from './cutting';
import { LEAST_LASTING } from './lasting';
import type { Question } from './question';
import type { Match } from './ranking';
import type { Row } from './shard';
import { maySupersede, RELATED, supersedes } from './superseding';

export interface Found {
  row: Row;
  passage: Passage;
}

export type PairReader = Pick<Tagger, 'compare'>;

/** Each may cost the reading of a log. */
const MOST_RIVALS = 4;
/** For one prompt. A reply waits about 10 ms for each. */
const MOST_COMPARISONS = 3;
/** The tagger takes one order for the moment to replace another, which is of no use unless it changes a number. */
const LEAST_LASTING_OF_BOTH = -3.5;
const LIKELY = 0.5;

/** Follows passages through whatever has superseded them. That is on the same subject, and so among a question's matches. */
export class NewerValues {
  private readonly verdicts = new Map<string, boolean>();

  constructor(
    private readonly question: Question,
    private readonly matches: readonly Match[],
    private readonly read: (row: Row) => Promise<Passage | undefined>,
    private readonly tagger?: PairReader,
  ) {}

  /** The passages that each superseded the one before, from `found` on. */
  async after(found: Found): Promise<Found[]> {
    const rivals = this.matches
      .filter(({ row }) => isLater(row, found.row))
      .map(({ row }) => ({ row, likeness: closeness(row, found.row, this.question) ?? sharedShare(row, found.row) }))
      .filter(({ likeness }) => likeness >= RELATED)
      .sort((a, b) => b.likeness - a.likeness);
    for (const { row } of rivals.slice(0, MOST_RIVALS)) {
      const passage = await this.read(row);
      if (passage && (await this.follows({ row, passage }, found)))
        return [{ row, passage }, ...(await this.after({ row, passage }))];
    }
    return [];
  }

  /** The words decide what is plain, and the tagger the rest. */
  private async follows(later: Found, earlier: Found): Promise<boolean> {
    const pair = `${later.row.key} ${earlier.row.key}`;
    const known = this.verdicts.get(pair);
    if (known !== undefined) return known;
    const [now, then] = [later.passage.text, searchableText(earlier.passage)];
    const isWorthIt =
      (later.row.lasting + earlier.row.lasting >= LEAST_LASTING_OF_BOTH || (/\d/.test(now) && /\d/.test(then))) &&
      maySupersede(now, then, closeness(later.row, earlier.row, this.question));
    const canAsk = this.tagger && this.verdicts.size < MOST_COMPARISONS && isWorthIt;
    const isPlain = isSuccessor(later, earlier, this.question, { isStrict: canAsk });
    if (isPlain || !canAsk) return isPlain;
    const [comparison] = await this.tagger.compare([then], now).catch(() => []);
    const verdict = comparison ? comparison.replaces >= LIKELY : isSuccessor(later, earlier, this.question);
    this.verdicts.set(pair, verdict);
    return verdict;
  }
}

/** By the words and the embeddings alone. */
export function isSuccessor(later: Found, earlier: Found, question: Question, { isStrict = false } = {}): boolean {
  if (!isLater(later.row, earlier.row) || later.row.lasting < LEAST_LASTING) return false;
  const likeness = closeness(later.row, earlier.row, question);
  return supersedes(later.passage.text, searchableText(earlier.passage), question.text, { likeness, isStrict });
}

function isLater(one: Row, other: Row): boolean {
  return (
    one.orderMs > other.orderMs || (one.orderMs === other.orderMs && one.log === other.log && one.turn > other.turn)
  );
}

/** The cosine above the model's baseline. */
function closeness({ vector: one }: Row, { vector: other }: Row, { embedding }: Question): number | undefined {
  if (!one || one.values.length !== other?.values.length) return undefined;
  const baseline = embedding?.baseline ?? 0;
  return (cosine(one, other) - baseline) / (1 - baseline);
}

function sharedShare({ terms: one }: Row, { terms: other }: Row): number {
  return one.filter((term) => other.includes(term)).length / Math.max(1, Math.min(one.length, other.length));
}
