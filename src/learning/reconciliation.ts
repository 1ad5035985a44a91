import { EVERYDAY_TERMS } from '../base/everyday-terms';
import { namesIn, terms } from '../base/terms';
import type { Topic } from '../base/vocabulary';
import { type Fact, quoteOf } from '../memory/fact';
import type { Comparison, Tagger } from '../models/tagger/port';
import type { FoundFact, Retraction } from './findings';
import { opensWithPronoun } from './span-repair';
import { negations } from './verification';

/** How a new statement bears on what is known. */
export interface Bearing {
  /** The fact that it says again. */
  repeats?: Fact;
  replaces: Fact[];
  /** Those that it may replace, where only the user can tell. */
  mayReplace: Fact[];
}

export type PairReader = Pick<Tagger, 'compare'>;

const SURE_OF_SAME = 0.75;
const SURE = 0.9;

/** A person has one of each of these, unless they say otherwise. */
const SINGLE_VALUED: readonly Topic[] = ['name', 'employer', 'place', 'editor', 'os', 'shell'];
/** Topics that the tagger seldom confuses with another. */
const CLEAR_TOPICS: readonly Topic[] = ['employer', 'place', 'role', 'editor', 'shell'];

// How English says that something has changed, was wrong, or comes on top of what was said.
const CHANGES = /\b(?:now|these days|nowadays|changed|switched|moved|new)\b/i;
const CORRECTS =
  /\b(?:wrong|mistaken?|incorrect|correction|typo|mis(?!sed)(?:spoke|heard|spelt|\w+ed)|mixed \w* ?up|I meant|my bad|scratch that)\b/i;
const ADDS = /\b(?:also|too|as well|a second|additionally|in addition|on the side|both)\b/i;
/** "Another cat" adds one, and "another company" is a change. */
const MAY_ADD = /\b(?:an)?other\b/i;
const ONLY_HERE = /\b(?:this|the) (?:project|repo(?:sitory)?|codebase)\b|\bhere\b/i;

/** `neighbours` are the facts that could be affected. Without the tagger, only the plainest cases are recognised. */
export async function reconcile(
  found: FoundFact,
  neighbours: readonly Fact[],
  tagger: PairReader | undefined,
): Promise<Bearing> {
  const said = found.gist ?? found.quote;
  const identical = neighbours.find(
    (fact) => hasSameWords(fact.text, found.text) || hasSameWords(ownWords(fact), found.quote),
  );
  if (identical) return { repeats: identical, replaces: [], mayReplace: [] };

  const verdicts = tagger ? await judge(tagger, neighbours.map(statementOf), said, found.message) : [];
  const judged = neighbours.map((fact, index) => ({ fact, ...(verdicts[index] ?? byTopic(fact, found)) }));
  const replaces = judged
    .filter(({ fact, ends, clause, whole, isNamedInMessage }) => {
      // What holds in one project says nothing against what holds everywhere, but the scope is itself a guess.
      const isInReach =
        found.scope === 'global' ||
        fact.scope === 'workspace' ||
        ((clause.replaces >= SURE || isNamedInMessage) && !ONLY_HERE.test(found.message ?? said));
      const isChanged =
        (ends && mayBeRivals(fact, found, clause) && !mayStandBeside(fact, found, Math.max(clause.replaces, whole))) ||
        fillsSameBlank(fact, found) ||
        updatesTopic(fact, found, Math.max(clause.replaces, whole));
      return isChanged && isInReach && !ADDS.test(said) && (!MAY_ADD.test(said) || clause.replaces >= SURE);
    })
    .map(({ fact }) => fact);
  const repeats = judged.find(
    ({ fact, ends, clause }) =>
      !ends && !replaces.includes(fact) && clause.same >= SURE_OF_SAME && addsNothing(said, statementOf(fact)),
  )?.fact;
  return { repeats, replaces, mayReplace: [] };
}

/** The positions of the statements that a retraction takes back. */
export async function retracted(
  retraction: Retraction,
  statements: readonly string[],
  tagger: PairReader | undefined,
): Promise<number[]> {
  const { gist, message, isFaint } = retraction;
  const verdicts = tagger ? await judge(tagger, statements, gist, message) : [];
  const ended = verdicts.flatMap((verdict, index) =>
    (isFaint ? verdict.isNamedInMessage : verdict.ends) ? [{ ...verdict, index }] : [],
  );
  const named = ended.filter(({ index }) => sharesTerm(statements[index] ?? '', message ?? gist));
  // A retraction that names none of them takes back only the one that it fits best.
  const best = ended.toSorted((a, b) => b.clause.replaces - a.clause.replaces).slice(0, 1);
  return (named.length > 0 ? named : best).map(({ index }) => index);
}

/** The tagger reads any "now" as a change. Across topics, and with no word in common, that is a change of something else. */
function mayBeRivals(fact: Fact, found: FoundFact, { replaces }: Comparison): boolean {
  // Two facts that fit no topic do not thereby share one.
  const sharesTopic = fact.topic === found.topic && found.topic !== 'other';
  if (sharesTopic || sharesTerm(statementOf(fact), found.gist ?? found.quote)) return true;
  if (replaces >= 0.5 && sharesTerm(statementOf(fact), found.message ?? '')) return true;
  return replaces >= SURE && !CLEAR_TOPICS.includes(fact.topic) && !CLEAR_TOPICS.includes(found.topic);
}

/** A project has many tools and servers. With no sign of a change, one more ends another only if the tagger is sure. */
function mayStandBeside(fact: Fact, found: FoundFact, support: number): boolean {
  const message = found.message ?? found.quote;
  const isChange =
    CHANGES.test(message) || CORRECTS.test(message) || negations(message) !== negations(statementOf(fact));
  return !hasOneAnswer(fact, found) && !isChange && support < SURE;
}

function hasOneAnswer(fact: Fact, found: FoundFact): boolean {
  return fact.topic === found.topic && [...SINGLE_VALUED, 'role'].includes(found.topic);
}

/** "I work at A" and "I work at B": the same words around another name, where a person has only one. */
function fillsSameBlank(fact: Fact, found: FoundFact): boolean {
  const frame = (statement: string): string => {
    const names = namesIn(statement).flatMap(terms);
    return (
      terms(statement)
        .filter((term) => !names.includes(term))
        .join() + negations(statement)
    );
  };
  const [earlier, later] = [statementOf(fact), found.gist ?? found.quote];
  const isSingle = fact.topic === found.topic && SINGLE_VALUED.includes(found.topic) && negations(later) === 0;
  return isSingle && frame(earlier) === frame(later) && !addsNothing(later, earlier) && !addsNothing(earlier, later);
}

/** On a topic with one answer, a message that says that things are different needs only faint support from the tagger. */
function updatesTopic(fact: Fact, found: FoundFact, support: number): boolean {
  const message = found.message ?? found.quote;
  return (
    hasOneAnswer(fact, found) &&
    support >= 0.4 &&
    !ADDS.test(message) &&
    (CHANGES.test(message) || CORRECTS.test(message))
  );
}

export function sharesTerm(a: string, b: string): boolean {
  const said = new Set(terms(b));
  return tellingTerms(a).some((term) => said.has(term));
}

interface Verdict {
  clause: Comparison;
  /** How likely the message as a whole replaces it. */
  whole: number;
  /** Whether the earlier statement no longer holds. */
  ends: boolean;
  /** Whether the message as a whole clearly ends it, and in its own words. */
  isNamedInMessage: boolean;
}

/**
 * Compares with the clause and with its whole message, where the sign of a change often stands ("I got that wrong.").
 * The message alone is trusted only about a statement whose words it takes up, since it may be changing something else.
 */
async function judge(
  tagger: PairReader,
  statements: readonly string[],
  clause: string,
  message = clause,
): Promise<Verdict[]> {
  if (statements.length === 0) return [];
  const byClause = await tagger.compare(statements, clause);
  const byMessage = message === clause ? byClause : await tagger.compare(statements, message);
  return byClause.map((comparison, index) => {
    const whole = byMessage[index]?.replaces ?? 0;
    const isNamedInMessage = whole >= SURE && sharesTerm(statements[index] ?? '', message);
    const isCorrected =
      CORRECTS.test(message) && comparison.same < SURE_OF_SAME && namesAnotherValue(statements[index] ?? '', clause);
    const isAboutIt = comparison.apart < SURE;
    const areAgreed = comparison.replaces >= 0.2 && comparison.replaces + whole >= 1;
    return {
      clause: comparison,
      whole,
      isNamedInMessage,
      ends: areAgreed || isCorrected || (isNamedInMessage && isAboutIt),
    };
  });
}

/** Whether two statements speak of the same thing, and each has a name that the other lacks. */
function namesAnotherValue(earlier: string, later: string): boolean {
  const [subject] = tellingTerms(later);
  return (
    subject !== undefined &&
    terms(earlier).includes(subject) &&
    !addsNothing(later, earlier) &&
    !addsNothing(earlier, later)
  );
}

function tellingTerms(text: string): string[] {
  return terms(text).filter((term) => !EVERYDAY_TERMS.ofStatements.has(term));
}

/** A fact in the first person and in English, as the tagger learned to compare them. */
export function statementOf(fact: Fact): string {
  return fact.gist ?? ownWords(fact);
}

function ownWords(fact: Fact): string {
  // "It's Marit" says nothing without the fact that it corrected.
  return (!fact.isEdited && !opensWithPronoun(quoteOf(fact)) && quoteOf(fact)) || fact.text;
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

function byTopic(fact: Fact, found: FoundFact): Verdict {
  const isRival = fact.topic === found.topic && SINGLE_VALUED.includes(found.topic) && !MAY_ADD.test(found.quote);
  const ends = isRival && !addsNothing(found.quote, statementOf(fact));
  return { clause: { same: 0, replaces: Number(ends), apart: Number(!ends) }, whole: 0, ends, isNamedInMessage: false };
}
