import { lastingOdds } from '../archive/lasting';
import type { Candidate } from './candidates';
import { stylesAskedFor } from './plain-wishes';

/** A fact is saved above the first, saved as a correction of a known one above the second, and suggested above the third. */
export const SURE_OF_FACT = 0.8;
export const LIKELY = 0.6;
export const WORTH_SUGGESTING = 0.5;

/** The model is the weaker judge, so it can tip a close call and not overrule the tagger. */
const MODEL_WEIGHT = 0.3;
/** Unless it is all but certain of a no: then the user decides. */
const VETO = 0.005;
/** People who state one fact often list more, in clauses too clipped for the tagger to be sure of. */
const IN_COMPANY = 1;
/** In a long message, what reads like a fact of the project is often a requirement of the feature being built. */
const AMID_WORK = 1;
export const CLEAR = 0.75;
const WISH_IN_COMPANY = 0.5;
const NAMES_ITS_STYLE = 1.2;
/** Talk of work is seldom about oneself, so the tagger has fewer chances to be wrong there. */
const OF_ONESELF = 0.5;
/**
 * The tagger can be sure of an order for the task on the strength of one word, such as "code". The archive's model of
 * lasting wording errs elsewhere, so its doubt counts: by `weight` for each step of log-odds below `from`.
 */
const WORDING = { fact: { weight: 1.5, from: 0 }, wish: { weight: 0.7, from: -1.5 } };

/** How likely a candidate is a fact: the tagger's word, with the model's and the rest of the message weighed in. */
export function certaintyOf(candidate: Candidate, all: readonly Candidate[], modelProbability = 0.5): number {
  const hasCompany = all.some((other) => other !== candidate && other.label === 'fact' && other.probability >= CLEAR);
  const isOfTheTask = candidate.isAmidWork && candidate.personal < 0.5;
  const isOfWork = candidate.personal < 0.5 || candidate.topic.value === 'rule';
  const logOdds =
    logit(candidate.probability) +
    MODEL_WEIGHT * logit(modelProbability) +
    (isOfWork ? doubtOfWording(candidate, WORDING.fact) : OF_ONESELF) +
    (isOfTheTask ? -AMID_WORK : hasCompany ? IN_COMPANY : 0);
  return Math.min(sigmoid(logOdds), modelProbability < VETO ? WORTH_SUGGESTING : 1);
}

/** How likely a candidate is a wish: the tagger's word, with the wish's own words and the rest of the message weighed in. */
export function certaintyOfWish(candidate: Candidate, all: readonly Candidate[]): number {
  const hasCompany = all.some(
    (other) => other !== candidate && other.label.includes(':') && other.probability >= CLEAR,
  );
  const isNamed = stylesAskedFor(candidate.quote).includes(candidate.label);
  const support = (hasCompany ? WISH_IN_COMPANY : 0) + (isNamed ? NAMES_ITS_STYLE : 0);
  return sigmoid(logit(candidate.probability) + support + doubtOfWording(candidate, WORDING.wish));
}

function doubtOfWording({ quote }: Candidate, { weight, from }: typeof WORDING.fact): number {
  return weight * Math.min(0, lastingOdds(quote) - from);
}

function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

function logit(probability: number): number {
  const bounded = Math.min(0.995, Math.max(0.005, probability));
  return Math.log(bounded / (1 - bounded));
}
