import MiniSearch from 'minisearch';
import { terms } from '../base/terms';
import type { Topic } from '../base/vocabulary';
import type { Fact } from './fact';

export interface KeywordMatch {
  score: number;
  /** The terms of the query that the fact has. */
  terms: string[];
}

/** Enough for any question; a pasted file would otherwise cost a search for each of its words. */
const MOST_QUERY_TERMS = 64;

/** Stemmed full-text search that follows the store by indexing only what changed. */
export class KeywordIndex {
  private readonly index = new MiniSearch<{ id: string; text: string }>({
    fields: ['text'],
    tokenize: terms,
    processTerm: (term) => term,
  });
  private readonly indexed = new Map<string, string>();
  private facts: readonly Fact[] = [];

  /** By the fact's id. */
  search(facts: readonly Fact[], query: string, { prefix = false } = {}): Map<string, KeywordMatch> {
    this.follow(facts);
    const queryTerms = [...new Set(terms(query))].slice(0, MOST_QUERY_TERMS);
    const results = this.index.search(query, { tokenize: () => queryTerms, prefix });
    // MiniSearch multiplies BM25 by the number of terms that match, which drowns the one rare word in common ones.
    return new Map(
      results.map(({ id, score, queryTerms }) => [
        id as string,
        { score: score / queryTerms.length, terms: queryTerms },
      ]),
    );
  }

  follow(facts: readonly Fact[]): void {
    if (facts === this.facts) return;
    const current = new Map(facts.map((fact) => [fact.id, searchableText(fact)]));
    for (const [id, text] of this.indexed) {
      if (current.get(id) === text) continue;
      this.index.remove({ id, text });
      this.indexed.delete(id);
    }
    for (const [id, text] of current) {
      if (this.indexed.has(id)) continue;
      this.index.add({ id, text });
      this.indexed.set(id, text);
    }
    this.facts = facts;
  }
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
