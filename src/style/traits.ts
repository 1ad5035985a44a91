import { daysSince, oldestFirst } from '../base/time';
import type { Mode } from '../base/vocabulary';
import { contradicts } from './mentioned-styles';
import { isEvidence, type Observation, traitKey } from './observation';

/** Below this, an inferred trait or a digest is not used. */
export const MIN_CONFIDENCE = 0.6;

/** Inferred evidence loses half its weight in this time. A wish loses none. */
const HALF_LIFE_DAYS = 30;
/** The weight at which an inferred trait is an even bet. It takes three strong signs, or more weak ones, to pass `MIN_CONFIDENCE`. */
const EVEN_WEIGHT = 1.2;

/** A trait in force, as the observation that decides it. */
export interface ResolvedTrait extends Observation {
  /** Computed from all the evidence on the trait. */
  confidence: number;
  /** The ids of the observations that agree. */
  support: string[];
}

/**
 * The traits that hold in a mode, by authority: pinned, stated, the mode's own prompt, inferred.
 * Within a rank: the mode before `general`, workspace before global, newest first.
 */
export function resolveTraits(
  observations: readonly Observation[],
  mode: { name: Mode; prompt: string },
  now: Date,
): ResolvedTrait[] {
  const groups = new Map<string, Observation[]>();
  // Reversed first, so that of two wishes in one message the later wins.
  for (const observation of observations.toReversed().sort(byAuthority)) {
    if (!isEvidence(observation) || ![mode.name, 'general'].includes(observation.mode)) continue;
    const key = traitKey(observation);
    const group = groups.get(key) ?? [];
    group.push(observation);
    groups.set(key, group);
  }
  const freeWishes = [...groups.values()].flatMap(([first]) =>
    first?.trait === 'other' && isWish(first) ? [first.value] : [],
  );
  const isOverruled = (trait: ResolvedTrait): boolean =>
    [mode.prompt, ...freeWishes].some((words) => contradicts(words, [trait]));
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (first && isWish(first)) return [stated(first, group)];
    const trait = inferred(group, now);
    return trait && trait.confidence >= MIN_CONFIDENCE && !isOverruled(trait) ? [trait] : [];
  });
}

export function isWish(observation: Observation): boolean {
  return observation.source === 'stated' || observation.isPinned === true;
}

function byAuthority(a: Observation, b: Observation): number {
  const rank = ({ isPinned, source, mode, scope }: Observation): number =>
    (isPinned ? 8 : 0) + (source === 'stated' ? 4 : 0) + (mode === 'general' ? 0 : 2) + (scope === 'workspace' ? 1 : 0);
  return rank(b) - rank(a) || oldestFirst(b, a);
}

function stated(winner: Observation, group: readonly Observation[]): ResolvedTrait {
  const agreeing = group.filter(({ value }) => value.toLowerCase() === winner.value.toLowerCase());
  const repeats = agreeing.filter(isWish).length;
  const confidence = winner.isPinned ? 1 : 1 - 0.1 / repeats;
  return { ...winner, confidence, support: agreeing.map(({ id }) => id) };
}

function inferred(group: readonly Observation[], now: Date): ResolvedTrait | undefined {
  const weights = new Map<string, number>();
  for (const { value, confidence, at } of group) {
    weights.set(value, (weights.get(value) ?? 0) + confidence * 0.5 ** (daysSince(at, now) / HALF_LIFE_DAYS));
  }
  const total = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
  const [value, weight = 0] = [...weights].sort((a, b) => b[1] - a[1])[0] ?? [];
  const agreeing = group.filter((observation) => observation.value === value);
  return (
    agreeing[0] && { ...agreeing[0], confidence: weight / (total + EVEN_WEIGHT), support: agreeing.map(({ id }) => id) }
  );
}
