import type { Outcome } from '../archive/session';
import { SCOPE_NAMES } from '../base/scope-names';
import { describeDay, oldestFirst } from '../base/time';
import { type Retired, TAKEN_BACK, takingBackOf } from '../memory/memory';
import type { Receipt } from '../protocol/events';
import { isEvidence, type Observation, styleKey, wishesOfRetiringTurn } from './observation';
import { describeTrait } from './versions';
import { isFreeText } from './wording';

export function observationReceipt(
  observation: Observation,
  turn: string,
  logged: Outcome['outcome'],
): Receipt | undefined {
  if (logged === 'retired' && observation.retiredBy !== turn) return undefined;
  const outcome = logged === 'suggested' && !observation.isSuggested ? 'saved' : logged;
  const { id, quote, scope, source, trait, value, mode } = observation;
  const text = describeTrait(observation);
  const where = SCOPE_NAMES[scope];
  const lead =
    source === 'inferred'
      ? 'Noticed:'
      : outcome === 'retired'
        ? 'Wish withdrawn:'
        : outcome === 'suggested'
          ? `Keep as a wish ${where}?`
          : `Wish noted ${where}:`;
  const isEditable = isFreeText(observation) && outcome !== 'retired';
  return {
    id,
    turn,
    kind: source === 'stated' ? 'wish' : 'inferred',
    outcome,
    text,
    quote,
    scope,
    isEditable,
    preference: { trait, value, source, mode },
    summary: `${lead} ${text}`,
  };
}

/** Each wish once, however often it was stated, and none that holds again. */
export function withdrawnWishes(all: readonly Observation[], now: Date): Retired[] {
  const keyOf = (wish: Observation): string => `${wish.scope} ${wish.mode} ${styleKey(wish).toLowerCase()}`;
  const wishes = all.filter(({ source }) => source === 'stated').sort(oldestFirst);
  const holding = new Set(wishes.filter(isEvidence).map(keyOf));
  const latest = new Map(wishes.filter(({ retiredBy }) => retiredBy).map((wish) => [keyOf(wish), wish]));
  return [...latest.values()]
    .filter((wish) => !holding.has(keyOf(wish)))
    .map((wish) => {
      const { id, quote, scope, at, retiredBy: turn = '' } = wish;
      const cause = (): string | undefined =>
        turn === takingBackOf(wish.turn)
          ? TAKEN_BACK
          : wishesOfRetiringTurn(wish, all)
              .filter((other) => other.trait === wish.trait && isFreeText(other) === isFreeText(wish))
              .map(describeTrait)
              .join(' · ') || undefined;
      const reason = `withdrawn wish, stated ${describeDay(at, now)}`;
      return { id, text: describeTrait(wish), quote, scope, reason, at, turn, cause };
    });
}
