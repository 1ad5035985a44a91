import { terms } from '../base/terms';
import type { ScopeFolders } from '../storage/scoped-items';
import { byImportance, type Fact } from './fact';
import { KeywordIndex, type KeywordMatch } from './keyword-index';
import { MeaningSpace } from './meaning-space';
import type { Query } from './query';
import { VectorCache } from './vector-cache';

export interface Match {
  fact: Fact;
  /** Whether it bears on the query enough to enter a prompt. */
  isRelevant: boolean;
}

// The weights of a score's parts, each in standard deviations over all facts.
const KEYWORDS = 0.3;
const MEANING = 0.7;
/** What was said just before or after a good match is often about the same thing. */
const SAID_NEARBY = 0.25;
/** So is what resembles the best matches, even where it does not resemble the question. */
const LIKE_THE_BEST = 0.2;
const BEST = 3;
const SHORTLIST = 100;

/** Full-text search fused with embeddings. */
export class Recall {
  readonly keywords = new KeywordIndex();
  readonly vectors: VectorCache;

  constructor(folders: ScopeFolders) {
    this.vectors = new VectorCache(folders);
  }

  async search(facts: readonly Fact[], { text, embedding }: Query, limit: number): Promise<Match[]> {
    const keywordMatches = this.keywords.search(facts, text);
    const space = MeaningSpace.of(embedding ? await this.vectors.vectorsOf(facts, embedding.model) : []);
    const closeness = embedding && space.compare(embedding.vector);
    const byKeyword = standardiser(facts.map(({ id }) => keywordMatches.get(id)?.score ?? 0));
    const byMeaning = standardiser(closeness?.distinctive ?? []);
    const own = facts.map(
      ({ id }, index) =>
        KEYWORDS * byKeyword(keywordMatches.get(id)?.score ?? 0) + MEANING * byMeaning(closeness?.distinctive[index]),
    );

    const shortlist = facts
      .flatMap((fact, index) =>
        keywordMatches.has(fact.id) || closeness?.plain[index] !== undefined
          ? [{ fact, index, score: own[index] ?? 0 }]
          : [],
      )
      .sort((a, b) => b.score - a.score)
      .slice(0, Math.max(limit, SHORTLIST));
    const best = shortlist.slice(0, BEST).map(({ index }) => index);
    const close = ASKS_ABOUT_ONESELF.test(text) ? CLOSE_TO_ONESELF : CLOSE;
    const queryTerms = new Set(terms(text).filter(isTelling)).size;
    return shortlist
      .map(({ fact, index, score }) => {
        const nearby = [-2, -1, 1, 2].filter(
          (step) => facts[index + step]?.mentions[0].session === fact.mentions[0].session,
        );
        const context = Math.max(0, ...nearby.map((step) => own[index + step] ?? 0));
        // Capped at the fact's own score, so that company can lift a match but not make one.
        return {
          fact,
          index,
          score:
            score +
            Math.min(
              SAID_NEARBY * context + LIKE_THE_BEST * byMeaning(space.likeness(index, best)),
              Math.max(0, score),
            ),
        };
      })
      .sort((a, b) => b.score - a.score)
      .slice(0, limit)
      .map(({ fact, index }) => {
        const plain = closeness?.plain[index];
        const aboveBaseline =
          embedding && plain !== undefined ? (plain - embedding.baseline) / (1 - embedding.baseline) : undefined;
        return { fact, isRelevant: passesFloor(fact, queryTerms, keywordMatches.get(fact.id), aboveBaseline, close) };
      });
  }

  /** The facts for a prompt: only those that pass the relevance floor. */
  async relevantTo(facts: readonly Fact[], query: Query, limit: number): Promise<Fact[]> {
    if (ASKS_FOR_EVERYTHING.test(query.text)) return facts.toSorted(byImportance).slice(0, limit);
    const matches = await this.search(facts, query, limit * 3);
    return matches
      .filter(({ isRelevant }) => isRelevant)
      .slice(0, limit)
      .map(({ fact }) => fact);
  }
}

const ASKS_FOR_EVERYTHING =
  /\b(?:know|remember|learn(?:ed|t)|tell me)(?: \w+){0,2} about (?:me|myself)\b|\bwho am I\b/i;

/** Similarities, above the model's baseline: enough alone, and enough beside a shared word. */
const CLOSE = 0.36;
const RELATED = 0.2;
/** "Which database do we use?" can only be answered from memory, and shares little with "User's team uses Postgres". */
const ASKS_ABOUT_ONESELF =
  /\b(?:what|which|where|who|when)\b[^.?!\n]{0,30}\b(?:(?:do|did|am|are) (?:I|we)|(?:is|are|['’]?s) (?:my|our))\b/i;
const CLOSE_TO_ONESELF = 0.11;

/** Words that half of all facts and questions have, so that sharing one shows nothing. */
const COMMON_TERMS = new Set(
  terms('use like prefer want need get make go run write call know new one two always never project code'),
);

function isTelling(term: string): boolean {
  return !COMMON_TERMS.has(term);
}

function passesFloor(
  fact: Fact,
  queryTerms: number,
  match: KeywordMatch | undefined,
  closeness: number | undefined,
  close: number,
): boolean {
  const shared = match?.terms.filter(isTelling).length ?? 0;
  // The usual embedding model reads only English, and its opinion on a text in another language is noise.
  const opinion = /(?!\p{sc=Latin})\p{L}/u.test(fact.text) || fact.gist ? undefined : closeness;
  if (opinion !== undefined && opinion >= close) return true;
  if (opinion !== undefined && opinion < RELATED) return shared > 0 && shared >= queryTerms;
  return shared > 0 && (shared * 3 >= queryTerms || shared * 3 >= terms(fact.text).filter(isTelling).length);
}

/** Turns a value into its distance from the mean of these, in standard deviations. A missing value counts as the mean. */
function standardiser(values: readonly (number | undefined)[]): (value: number | undefined) => number {
  const known = values.filter((value) => value !== undefined);
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
  const deviation = Math.sqrt(known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / known.length);
  return (value = mean) => (deviation > 0 ? (value - mean) / deviation : 0);
}
