import { styleKey } from './observation';
import type { ResolvedTrait } from './traits';
import { MANNERISMS } from './wording';

export interface Profile {
  tone: string;
  pace: string;
  values: string[];
  confidence: number;
}

const PRIZED = new Map([
  ['length:brief', 'efficiency'],
  ['length:detailed', 'thoroughness'],
  ['directness:blunt', 'candour'],
  ['directness:gentle', 'encouragement'],
  ['depth:expert', 'precision'],
  ['tone:formal', 'precision'],
  ['depth:beginner', 'clarity'],
  ['examples:wanted', 'concrete examples'],
  ['format:code-first', 'working code'],
  ['initiative:ask-first', 'staying in control'],
  ['initiative:just-do', 'momentum'],
  ...Object.entries(MANNERISMS).map(([mannerism, { prizes }]) => [`other:${mannerism}`, prizes] as const),
]);

/** Tone, pace and values follow from the traits, so they can never disagree with them. Unknown is empty. */
export function profileOf(traits: readonly ResolvedTrait[]): Profile {
  const keys = traits.map(styleKey);
  const has = (...styles: string[]): boolean => styles.some((style) => keys.includes(style));
  const isPrecise = traits.some(
    ({ trait, value }) => trait === 'other' && /\b(?:precis|exact|accura|rigor)/i.test(value),
  );
  const paces: [string, boolean][] = [
    ['quick', has('length:brief')],
    ['unhurried', has('length:detailed', 'depth:beginner')],
    ['quick', has('other:terse')],
    ['conversational', has('other:follows-up')],
  ];
  return {
    tone: ['tone', 'directness']
      .flatMap((name) => traits.filter(({ trait }) => trait === name).map(({ value }) => value))
      .join(' and '),
    pace: paces.find(([, holds]) => holds)?.[0] ?? '',
    values: [...new Set([...keys.flatMap((key) => PRIZED.get(key) ?? []), ...(isPrecise ? ['precision'] : [])])],
    confidence: traits.reduce((sum, { confidence }) => sum + confidence, 0) / Math.max(1, traits.length),
  };
}
