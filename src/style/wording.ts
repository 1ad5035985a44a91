import { capitalise } from '../base/text';
import type { Style } from '../base/vocabulary';
import { type Preference, styleKey } from './observation';

interface Wording {
  /** For the user. */
  label: string;
  /** For the model: one sentence. Those of all traits together must fit the guide. */
  directive: string;
}

const STYLES: Record<Style, Wording> = {
  'length:brief': { label: 'Brief', directive: 'Keep answers brief: one or two short sentences.' },
  'length:detailed': { label: 'Detailed', directive: 'Give long, detailed answers that cover several angles.' },
  'tone:casual': { label: 'Casual', directive: 'Use a casual, friendly tone.' },
  'tone:formal': { label: 'Formal', directive: 'Use a formal, professional tone.' },
  'directness:blunt': { label: 'Blunt', directive: 'Be blunt and direct.' },
  'directness:gentle': { label: 'Gentle', directive: 'Be gentle and encouraging.' },
  'format:code-first': { label: 'Code first', directive: 'Put the code first.' },
  'format:steps': { label: 'Numbered steps', directive: 'Answer in numbered steps.' },
  'format:bullets': { label: 'Bullet points', directive: 'Answer in bullet points.' },
  'format:prose': { label: 'Prose', directive: 'Answer in prose paragraphs.' },
  'depth:beginner': { label: 'Basics explained', directive: 'Explain things for a beginner.' },
  'depth:expert': { label: 'Basics skipped', directive: 'Treat the user as an expert.' },
  'examples:wanted': { label: 'With examples', directive: 'Include examples.' },
  'examples:unwanted': { label: 'No examples', directive: 'Give no examples.' },
  'emoji:wanted': { label: 'With emoji', directive: 'Use emoji.' },
  'emoji:unwanted': { label: 'No emoji', directive: 'Use no emoji.' },
  'initiative:ask-first': { label: 'Ask first', directive: 'Ask before acting or assuming.' },
  'initiative:just-do': { label: 'Just do it', directive: 'Go ahead without asking.' },
};

/** Mannerisms are inferred observations of the trait `other`. `prizes` is what the mannerism shows that the user values. */
export const MANNERISMS = {
  terse: { label: 'Writes tersely', directive: 'Skip the pleasantries.', prizes: 'efficiency' },
  appreciative: { label: 'Often says thanks', directive: 'Acknowledge thanks in a few words.', prizes: 'courtesy' },
  frustrated: { label: 'Is often frustrated', directive: 'Lead with the fix.', prizes: 'working answers' },
  'follows-up': { label: 'Asks follow-ups', directive: 'Build on earlier answers.', prizes: 'continuity' },
  'tests-memory': {
    label: 'Tests your memory',
    directive: 'Say what you remember, and never guess.',
    prizes: 'being remembered',
  },
} as const;
export type Mannerism = keyof typeof MANNERISMS;

const WORDINGS = new Map<string, Wording>([
  ...Object.entries(STYLES),
  ...Object.entries(MANNERISMS).map(([mannerism, wording]) => [`other:${mannerism}`, wording] as const),
]);

export function labelOf(preference: Preference): string {
  return wordingOf(preference).label;
}

export function directiveOf(preference: Preference): string {
  return wordingOf(preference).directive;
}

export function isFreeText(preference: Preference): boolean {
  return preference.trait === 'other' && !WORDINGS.has(styleKey(preference));
}

export function languageName(code: string, inLanguage = 'en'): string {
  const isCode = /^[a-z]{2}$/.test(code);
  return (isCode && new Intl.DisplayNames([inLanguage], { type: 'language' }).of(code)) || code;
}

function wordingOf(preference: Preference): Wording {
  const { trait, value } = preference;
  if (trait === 'language')
    return { label: `In ${languageName(value)}`, directive: `Reply in ${languageName(value)}.` };
  const text = capitalise(value.replace(/[.!?,;]+$/, ''));
  // A free wish is in the user's voice, where "you" is the assistant and "I" is not.
  return WORDINGS.get(styleKey(preference)) ?? { label: text, directive: `The user said: "${text}".` };
}
