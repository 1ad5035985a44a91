import { EVERYDAY_TERMS } from '../base/everyday-terms';
import { namesIn, opensWithPronoun, terms } from '../base/terms';
import type { Topic } from '../base/vocabulary';
import type { Comparison, Tagger } from '../models/tagger/port';
import { align, type Alignment, denies } from './alignment';
import { judgeByWords, type WordVerdict } from './by-words';
import { type Fact, quoteOf } from './fact';
import type { FoundFact, Retraction } from './found';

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

// How English says that something has changed, was wrong, or comes on top of what was said.
const CHANGES =
  /\b(?:now|these days|nowadays|changed|switched|moved|migrated|upgraded|replaced|instead|no longer|any ?more)\b/i;
const CORRECTS =
  /\b(?:wrong|mistaken?|incorrect|correction|typo|mis(?!sed)(?:spoke|heard|spelt|\w+ed)|mixed \w* ?up|I meant|my bad|scratch that)\b/i;
const ADDS = /\b(?:also|too|as well|a second|additionally|in addition|on the side|both)\b/i;
/** "Another cat" adds one, and "another company" is a change. */
const MAY_ADD = /\b(?:an)?other\b/i;
const FORMER = /\b(?:from|off|instead of|rather than|not|replaced|dropped) (?:the |my |our )?(\S+)/gi;
const ONLY_HERE = /\b(?:this|the) (?:project|repo(?:sitory)?|codebase)\b|\bhere\b/i;

/** `neighbours` are the facts that could be affected. Without the tagger, only what the words show is recognised. */
export async function reconcile(
  found: FoundFact,
  neighbours: readonly Fact[],
  tagger: PairReader | undefined,
): Promise<Bearing> {
  const said = found.gist ?? found.quote;
  const isChange = tellsOfChange(found.message ?? said);
  const aligned = neighbours.map((fact) => {
    const alignment = align(statementOf(fact), said);
    return { fact, alignment, words: judgeByWords(alignment, isChange) };
  });
  const identical = aligned.find(
    ({ fact, words }) => words === 'same' || judgeByWords(align(fact.text, found.text), false) === 'same',
  )?.fact;
  // "Next Friday", said a week later, is another day.
  if (identical && hasOtherDate(identical, found)) return { replaces: [identical], mayReplace: [] };
  if (identical) return { repeats: identical, replaces: [], mayReplace: [] };

  const open = aligned.filter(({ words }) => words !== 'apart');
  const statements = open.map(({ fact }) => statementOf(fact));
  const verdicts = tagger ? await judge(tagger, statements, said, found.message) : [];
  const judged = open
    .map((pair, index) => ({ ...pair, ...(verdicts[index] ?? byTopic(pair.fact, found)) }))
    .sort((a, b) => b.alignment.shared.length - a.alignment.shared.length || b.clause.replaces - a.clause.replaces);
  const repeats = judged.find((pair) => isRepeat(pair, found))?.fact;
  const rivals = judged.filter((pair) => pair.fact !== repeats && isInReach(pair, found) && !adds(pair, said));
  const ended = rivals.filter((pair) => isEnded(pair, found));
  // A statement changes what it speaks of most fully, and not all that has a word of it.
  const [best] = judged;
  const isBest = ({ alignment, words }: Pair): boolean =>
    alignment.shared.length >= (best?.alignment.shared.length ?? 0) ||
    (words === 'replaces' && alignment.gaps.length === 0);
  const replaces = ended.filter((pair) => isBest(pair) || hasOneAnswer(pair.fact, found)).map(({ fact }) => fact);
  const doubted = rivals.find((pair) => ended.includes(pair) || isDoubtful(pair, found));
  return { repeats, replaces, mayReplace: doubted && replaces.length === 0 && !repeats ? [doubted.fact] : [] };
}

/** The positions of the statements that a retraction takes back. */
export async function retracted(
  retraction: Retraction,
  statements: readonly string[],
  tagger: PairReader | undefined,
): Promise<number[]> {
  const { gist, message, isFaint } = retraction;
  const verdicts = tagger ? await judge(tagger, statements, gist, message) : [];
  const ended = verdicts.flatMap((verdict, index) => {
    const alignment = align(statements[index] ?? '', gist);
    const isAboutAnother = alignment.shared.length > 0 && judgeByWords(alignment, true) === 'apart';
    return (isFaint ? verdict.isNamedInMessage : verdict.ends) && !isAboutAnother ? [{ ...verdict, index }] : [];
  });
  const named = ended.filter(({ index }) => sharesTerm(statements[index] ?? '', message ?? gist));
  if (named.length > 0) return named.map(({ index }) => index);
  // A retraction that names none of them takes one back only if no other could be meant.
  return ended.length === 1 && ended[0] && ended[0].clause.replaces >= SURE ? [ended[0].index] : [];
}

/** An earlier fact, with what its words and the tagger make of the new statement. */
interface Pair extends Verdict {
  fact: Fact;
  alignment: Alignment;
  words: WordVerdict;
}

function hasOtherDate(fact: Fact, found: FoundFact): boolean {
  const [earlier, later] = [fact.text, found.text].map((text) => text.match(/\([^()]*\d{4}\)/g)?.join());
  return later !== undefined && earlier !== later;
}

function tellsOfChange(message: string): boolean {
  return CHANGES.test(message) || CORRECTS.test(message);
}

function isRepeat({ fact, alignment, words, clause, ends }: Pair, found: FoundFact): boolean {
  const { shared, dropped, added } = alignment;
  if (words === 'reworded' && added.length + dropped.length === 0) return true;
  // "I live in Ghent" and "I'm based in Ghent".
  const isSameAnswer =
    hasOneAnswer(fact, found) &&
    shared.some(({ isValue }) => isValue) &&
    added.length <= dropped.length &&
    !added.some(({ isValue }) => isValue);
  return (words === 'reworded' || isSameAnswer) && !ends && clause.same >= SURE_OF_SAME;
}

/** What holds in one project says nothing against what holds everywhere, but the scope is itself a guess. */
function isInReach({ fact, words, clause, isNamedInMessage }: Pair, found: FoundFact): boolean {
  if (found.scope === 'global' || fact.scope === 'workspace') return true;
  const isSure = words === 'replaces' || clause.replaces >= SURE || isNamedInMessage;
  return isSure && !ONLY_HERE.test(found.message ?? found.quote);
}

function adds({ clause }: Pair, said: string): boolean {
  return ADDS.test(said) || (MAY_ADD.test(said) && clause.replaces < SURE);
}

function isEnded(pair: Pair, found: FoundFact): boolean {
  const { fact, words, alignment, clause, whole, ends } = pair;
  const support = Math.max(clause.replaces, whole);
  const message = found.message ?? found.quote;
  if (words === 'replaces' || fillsSameBlank(fact, found) || updatesTopic(fact, found, support)) return true;
  if (!ends || words === 'reworded') return false;
  if (hasOneAnswer(fact, found)) return true;
  if (words === 'rivals') return tellsOfChange(message) || support >= SURE;
  // The tagger reads any "now" as a change, so the message must also name what changes, and drop or deny a part of it.
  const isDenied = alignment.denies.earlier !== alignment.denies.later && alignment.dropped.length === 0;
  const isChanged =
    tellsOfChange(message) && (alignment.dropped.length > 0 || namesAsFormer(statementOf(fact), message));
  const takesUp = align(statementOf(fact), message);
  const isNamed = takesUp.shared.length * 3 >= takesUp.earlier.length && sharesTerm(statementOf(fact), message);
  return isNamed && (isChanged || (isDenied && alignment.added.length === 0));
}

function isDoubtful({ fact, words, alignment, clause }: Pair, found: FoundFact): boolean {
  const isRelated = alignment.shared.length > 0 || (fact.topic === found.topic && found.topic !== 'rule');
  return words === 'rivals' || (isRelated && clause.replaces >= SURE && tellsOfChange(found.message ?? found.quote));
}

/** "From Vim to Zed", "Ruff instead of Black". */
function namesAsFormer(statement: string, message: string): boolean {
  return [...message.matchAll(FORMER)].some(({ 1: former = '' }) => sharesTerm(statement, former));
}

function hasOneAnswer(fact: Fact, found: FoundFact): boolean {
  const arePresent = ![statementOf(fact), found.gist ?? found.quote].some(denies);
  return arePresent && fact.topic === found.topic && [...SINGLE_VALUED, 'role'].includes(found.topic);
}

/** "I work at A" and "I work at B": the same words around another name, where a person has only one. */
function fillsSameBlank(fact: Fact, found: FoundFact): boolean {
  const frame = (statement: string): string => {
    const names = namesIn(statement).flatMap(terms);
    return terms(statement)
      .filter((term) => !names.includes(term))
      .join();
  };
  const [earlier, later] = [statementOf(fact), found.gist ?? found.quote];
  const isSingle = hasOneAnswer(fact, found) && found.topic !== 'role';
  return isSingle && frame(earlier) === frame(later) && !addsNothing(later, earlier) && !addsNothing(earlier, later);
}

/** On a topic with one answer, a message that says that things are different needs only faint support from the tagger. */
function updatesTopic(fact: Fact, found: FoundFact, support: number): boolean {
  const message = found.message ?? found.quote;
  return (
    hasOneAnswer(fact, found) &&
    support >= 0.4 &&
    !ADDS.test(message) &&
    (tellsOfChange(message) || /\bnew\b/i.test(message))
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
