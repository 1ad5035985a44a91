import { z } from 'zod';
import { LIMITS } from '../base/limits';
import { negations, terms } from '../base/terms';
import { oneLine } from '../base/text';
import { mentionedStyles } from '../style/mentioned-styles';
import { type Preference, styleKey } from '../style/observation';
import { directiveOf, isFreeText } from '../style/wording';
import { ask, type Asker, type Task } from './asking';

const TASK: Task<{ guide: string }> = {
  instruction:
    'Join these notes on how to answer a user into one short guide that reads well. Keep every point, and add none.',
  examples: [
    [
      '- Be gentle and encouraging.\n- Answer in numbered steps.\n- Reply in Finnish.',
      { guide: 'This user likes a gentle, encouraging manner. Reply in Finnish, and answer in numbered steps.' },
    ],
    ['- Treat the user as an expert.', { guide: 'This user is an expert, so treat them as one.' }],
  ],
  schema: z.object({ guide: z.string() }),
};

/** Words with which a guide may join its points. */
const JOINING = new Set(
  terms(
    'like prefer want value appreciate expect manner style tone way answer reply response keep use give one always well make sure',
  ),
);

/** Has the model word a guide. A free wish is already in the user's words, and is left to `wordGuide` to add. */
export async function askForGuide(
  asker: Asker,
  traits: readonly Preference[],
): Promise<{ guide: string; fault?: string }> {
  const points = traits.filter((trait) => !isFreeText(trait));
  const { reply } = await ask(asker, TASK, points.map((trait) => `- ${directiveOf(trait)}`).join('\n'), 200);
  const guide = oneLine(reply.guide);
  return { guide, fault: faultOfGuide(guide, points) };
}

/** Why a guide cannot stand for these traits, or nothing if it can. */
export function faultOfGuide(guide: string, traits: readonly Preference[]): string | undefined {
  if (guide.length > LIMITS.guideCharacters) return `it is longer than ${LIMITS.guideCharacters} characters`;
  const directives = traits.map(directiveOf).join(' ');
  const wanted = new Set(mentionedStyles(directives).map(styleKey));
  const mentioned = new Set(mentionedStyles(guide).map(styleKey));
  if ([...mentioned].some((style) => !wanted.has(style))) return 'it asks for a style that the user did not';
  if ([...wanted].some((style) => !mentioned.has(style))) return 'it leaves out a trait';
  const said = new Set(terms(directives));
  const used = new Set(terms(guide));
  if ([...used].some((term) => !said.has(term) && !JOINING.has(term))) return 'it adds something';
  // "One or two short sentences" is what makes "brief" work on a small model.
  if ([...said].some((term) => !used.has(term) && !JOINING.has(term))) return 'it leaves out a point';
  return negations(guide) > negations(directives) ? 'it negates a point' : undefined;
}
