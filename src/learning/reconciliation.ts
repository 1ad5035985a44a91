import { namesIn, terms } from '../base/terms';
import type { Topic } from '../base/vocabulary';
import { type Fact, quoteOf } from '../memory/fact';
import type { Comparison, Tagger } from '../models/tagger/port';
import type { FoundFact, Retraction } from './findings';
import { negations } from './verification';

/** How a new statement bears on what is known. */
export interface Bearing {
  /** The fact that it says again. */
  repeats?: Fact;
  replaces: Fact[];
}

const SURE_OF_SAME = 0.6;
const SURE_OF_REPLACEMENT = 0.7;

/** A person has one of each of these, unless they say otherwise. */
const SINGLE_VALUED: readonly Topic[] = ['name', 'employer', 'place', 'editor', 'os', 'shell'];
const ADDS = /\b(?:also|too|as well|second|another|additionally|on the side|at home|at work|sometimes|both)\b/i;

/** `neighbours` are the facts that could be affected. Without the tagger, only the plainest cases are recognised. */
export async function reconcile(
  found: FoundFact,
  neighbours: readonly Fact[],
  tagger: Tagger | undefined,
): Promise<Bearing> {
  const said = found.gist ?? found.quote;
  const identical = neighbours.find(
    (fact) => hasSameWords(fact.text, found.text) || hasSameWords(quoteOf(fact), found.quote),
  );
  if (identical) return { repeats: identical, replaces: [] };
  const comparisons = neighbours.length > 0 ? await tagger?.compare(neighbours.map(statementOf), said) : undefined;
  const judged = neighbours.map((fact, index) => ({ fact, ...(comparisons?.[index] ?? byTopic(fact, found)) }));
  const repeats = judged.find(({ fact, same }) => same >= SURE_OF_SAME && addsNothing(said, statementOf(fact)))?.fact;
  // What holds in one project says nothing against what holds everywhere.
  const reachable = judged.filter(
    ({ fact }) => fact !== repeats && (found.scope === 'global' || fact.scope === 'workspace'),
  );
  return {
    repeats,
    replaces: reachable.filter(({ replaces }) => replaces >= SURE_OF_REPLACEMENT).map(({ fact }) => fact),
  };
}

/** The positions of the statements that a retraction takes back. */
export async function retracted(
  retraction: Retraction,
  statements: readonly string[],
  tagger: Tagger | undefined,
): Promise<number[]> {
  const comparisons = statements.length > 0 ? ((await tagger?.compare(statements, retraction.gist)) ?? []) : [];
  return comparisons.flatMap(({ replaces }, index) => (replaces >= SURE_OF_REPLACEMENT ? [index] : []));
}

/** A fact in the first person and in English, as the tagger learned to compare them. */
export function statementOf(fact: Fact): string {
  return fact.gist ?? (quoteOf(fact) || fact.text);
}

function hasSameWords(a: string, b: string): boolean {
  return terms(a).length > 0 && terms(a).join() === terms(b).join() && negations(a) === negations(b);
}

/** A repeat brings no name of its own, or that name would be lost. */
function addsNothing(later: string, earlier: string): boolean {
  const known = new Set(terms(earlier));
  return namesIn(later)
    .flatMap(terms)
    .every((term) => known.has(term));
}

function byTopic(fact: Fact, found: FoundFact): Comparison {
  const isRival = fact.topic === found.topic && SINGLE_VALUED.includes(found.topic) && !ADDS.test(found.quote);
  const replaces = Number(isRival && !addsNothing(found.quote, statementOf(fact)));
  return { same: 0, replaces, apart: 1 - replaces };
}
