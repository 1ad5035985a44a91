import { sentences, words } from '../base/text';
import trained from './lasting-weights.json';

export type Weights = ReadonlyMap<string, number>;

/** With lower odds than these, a passage is an order for the moment. */
export const LEAST_LASTING = -2;

let shipped: Weights | undefined;

/**
 * The log-odds that a passage says something that lasts, such as a rule, a reason or a constraint, and not only the
 * task at hand. A linear model of its wording, which `training/lasting.ts` fits. It costs microseconds, so every
 * turn of a long history can have it, and it only ranks: nothing is left out of the archive for it.
 */
export function lastingOdds(text: string, weights = (shipped ??= new Map(Object.entries(trained)))): number {
  return Math.max(...sentences(text).map((sentence) => oddsOf(featuresOf(sentence), weights)));
}

export function oddsOf(features: readonly string[], weights: Weights): number {
  return features.reduce((sum, feature) => sum + (weights.get(feature) ?? 0), 0);
}

/** Words, and pairs of them. `^` is a sentence's start, `$` or `?` its end, and `,` a break within it. */
export function featuresOf(sentence: string): string[] {
  const clauses = sentence.split(/[,;:] /).flatMap((clause, index) => [index === 0 ? '^' : ',', ...words(clause)]);
  const tokens = [...clauses.map((word) => (/\d/.test(word) ? '0' : word)), /\?\W*$/.test(sentence) ? '?' : '$'];
  return [...new Set([...tokens, ...tokens.slice(1).map((token, index) => `${tokens[index]} ${token}`)])];
}
