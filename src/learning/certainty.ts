import type { Candidate } from './candidates';

/** A fact is saved above the first, saved as a correction of a known one above the second, and suggested above the third. */
export const SURE_OF_FACT = 0.8;
export const LIKELY = 0.6;
export const WORTH_SUGGESTING = 0.5;

/** The model is the weaker judge, so it can tip a close call and not overrule the tagger. */
const MODEL_WEIGHT = 0.3;
/** People who state one fact often list more, in clauses too clipped for the tagger to be sure of. */
const IN_COMPANY = 1;
const CLEAR_FACT = 0.95;

/** How likely a candidate is a fact: the tagger's word, with the model's and the rest of the message weighed in. */
export function certaintyOf(candidate: Candidate, all: readonly Candidate[], modelProbability = 0.5): number {
  const hasCompany = all.some(
    (other) => other !== candidate && other.label === 'fact' && other.probability >= CLEAR_FACT,
  );
  const logOdds = logit(candidate.probability) + MODEL_WEIGHT * logit(modelProbability) + (hasCompany ? IN_COMPANY : 0);
  return 1 / (1 + Math.exp(-logOdds));
}

function logit(probability: number): number {
  const bounded = Math.min(0.995, Math.max(0.005, probability));
  return Math.log(bounded / (1 - bounded));
}
