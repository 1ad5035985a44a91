import { words } from '../base/text';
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
/** A message as short as "go deep" has no task in it. */
const MOST_WORDS_OF_A_BARE_WISH = 4;
/** A wish that names no style speaks of answering, or of more than this once. */
const OF_MANNER =
  /\b(?:answer|repl[yi]|respon|expla|talk|speak|say|tell|ask|word|text|tone|review|always|n?ever\b|from now|going forward|future|in general|stop|quit|keep|every|too\b|less\b|no\b|don['’]?t)/i;

/** How likely a candidate is a fact: the tagger's word, with the model's and the rest of the message weighed in. */
export function certaintyOf(candidate: Candidate, all: readonly Candidate[], modelProbability = 0.5): number {
  const hasCompany = all.some((other) => other !== candidate && other.label === 'fact' && other.probability >= CLEAR);
  const isOfTheTask = candidate.isAmidWork && candidate.personal < 0.5;
  const logOdds =
    logit(candidate.probability) +
    MODEL_WEIGHT * logit(modelProbability) +
    (isOfTheTask ? -AMID_WORK : hasCompany ? IN_COMPANY : 0);
  return Math.min(sigmoid(logOdds), modelProbability < VETO ? WORTH_SUGGESTING : 1);
}

/** How likely a candidate is a wish: the tagger's word, with the wish's own words and the rest of the message weighed in. */
export function certaintyOfWish(candidate: Candidate, all: readonly Candidate[]): number {
  const hasCompany = all.some(
    (other) => other !== candidate && other.label.includes(':') && other.probability >= CLEAR,
  );
  const isNamed = stylesAskedFor(candidate.quote).includes(candidate.label);
  const isOfManner = OF_MANNER.test(candidate.message) || stylesAskedFor(candidate.message).length > 0;
  const support = (hasCompany ? WISH_IN_COMPANY : 0) + (isNamed ? NAMES_ITS_STYLE : 0);
  const certainty = sigmoid(logit(candidate.probability) + support);
  // Among orders for the task, the tagger can be sure of a trait on the strength of one word, such as "code".
  const isDoubtful =
    candidate.label.includes(':') &&
    !isNamed &&
    !isOfManner &&
    words(candidate.message).length > MOST_WORDS_OF_A_BARE_WISH;
  return isDoubtful ? Math.min(certainty, LIKELY) : certainty;
}

function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

function logit(probability: number): number {
  const bounded = Math.min(0.995, Math.max(0.005, probability));
  return Math.log(bounded / (1 - bounded));
}
