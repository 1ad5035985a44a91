import { terms } from '../base/terms';
import type { Topic } from '../base/vocabulary';
import type { Fact } from './fact';

export interface KeywordMatches {
  /** For each fact, in their order. 0 where it has no term of the query. */
  scores: Float64Array;
  /** The terms of the query that the fact at a position has. */
  sharedTerms: (position: number) => string[];
}

/** Enough for any question; a pasted file would otherwise cost a search for each of its words. */
const MOST_QUERY_TERMS = 64;
// BM25+: how soon repeats stop counting, how much a fact's length counts, and the least that a match earns.
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.7;
const FLOOR = 0.5;
const PREFIX_WEIGHT = 0.3;

type TermCounts = ReadonlyMap<string, number>;

/**
 * Stemmed full-text search. Fusing needs every fact's score, and search libraries build an object for each match, which
 * at 10,000 facts takes longer than all the rest of recall.
 */
export class KeywordIndex {
  private facts: readonly Fact[] = [];
  private counts: TermCounts[] = [];
  private positionsOf = new Map<string, number[]>();
  private meanLength = 0;
  /** Stemming is the slow part, so a change to one fact does not repeat it for all. */
  private countsOfText = new Map<string, TermCounts>();

  search(facts: readonly Fact[], query: string, { prefix = false } = {}): KeywordMatches {
    this.follow(facts);
    const { counts } = this;
    const wanted = [...new Set(terms(query))].slice(0, MOST_QUERY_TERMS);
    const scores = new Float64Array(facts.length);
    for (const term of wanted) this.addScores(scores, term, 1);
    for (const term of prefix ? this.positionsOf.keys() : []) {
      if (wanted.some((start) => term !== start && term.startsWith(start))) this.addScores(scores, term, PREFIX_WEIGHT);
    }
    return { scores, sharedTerms: (position) => wanted.filter((term) => counts[position]?.has(term)) };
  }

  follow(facts: readonly Fact[]): void {
    if (facts === this.facts) return;
    const known = this.countsOfText;
    this.facts = facts;
    this.countsOfText = new Map();
    this.positionsOf = new Map();
    this.counts = facts.map((fact, position) => {
      const text = searchableText(fact);
      const counts = known.get(text) ?? countTerms(text);
      this.countsOfText.set(text, counts);
      for (const term of counts.keys()) {
        if (!this.positionsOf.get(term)?.push(position)) this.positionsOf.set(term, [position]);
      }
      return counts;
    });
    this.meanLength = this.counts.reduce((sum, { size }) => sum + size, 0) / facts.length;
  }

  private addScores(scores: Float64Array, term: string, weight: number): void {
    const positions = this.positionsOf.get(term) ?? [];
    const rarity = Math.log(1 + (scores.length - positions.length + 0.5) / (positions.length + 0.5));
    for (const position of positions) {
      const counts = this.counts[position] as TermCounts;
      const times = counts.get(term) ?? 0;
      const length = 1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * counts.size) / this.meanLength;
      const fit = FLOOR + (times * (SATURATION + 1)) / (times + SATURATION * length);
      scores[position] = (scores[position] ?? 0) + weight * rarity * fit;
    }
  }
}

function countTerms(text: string): TermCounts {
  const counts = new Map<string, number>();
  for (const term of terms(text)) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

/** What people call a topic when they ask about it: "which editor?" should find "User uses Helix". */
const TOPIC_WORDS: Partial<Record<Topic, string>> = {
  name: 'name',
  role: 'job role profession',
  employer: 'work employer company',
  place: 'live city country timezone',
  editor: 'editor IDE',
  os: 'OS operating system',
  shell: 'shell',
  pet: 'pet',
};

function searchableText({ text, gist = '', topic }: Fact): string {
  return `${text} ${gist} ${TOPIC_WORDS[topic] ?? ''}`;
}
