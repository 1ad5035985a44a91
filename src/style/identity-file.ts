import { z } from 'zod';
import { LIMITS } from '../base/limits';
import { messageOf } from '../base/problem';
import { inAnyCase } from '../storage/letter-case';

const prompt = z
  .string()
  .trim()
  .max(LIMITS.guideCharacters, `a prompt can have at most ${LIMITS.guideCharacters} characters`);

export const MODE_NAME = /^\p{L}[\p{L}\p{N}_ -]{0,39}$/u;

const trigger = z
  .string()
  .max(500)
  .superRefine((pattern, context) => {
    try {
      new RegExp(pattern, 'i');
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
    }
  });

export const overrideSchema = z.strictObject({
  prompt: prompt.describe('How to answer in this mode. It takes the place of the general guide.'),
  trigger: trigger
    .nullish()
    .describe(
      'A regular expression, in any letter case. When your own prose matches it, the chat switches to this mode.',
    ),
});

export const identityFieldsSchema = z.strictObject({
  version: z.literal(1),
  identity: z
    .strictObject({
      prompt: prompt.nullish().describe('Your own wording of the guide. It outranks the one that Sunwell words.'),
      edited: z.iso.datetime().nullish().describe('When you wrote it. A wish that you state later still holds.'),
      tone: z.string().nullish(),
      pace: z.string().nullish(),
      values: z.array(z.string()).nullish(),
    })
    .nullish(),
  context_overrides: z
    .record(z.string().regex(MODE_NAME, 'a name has up to 40 letters, digits, spaces or hyphens'), overrideSchema)
    .refine((modes) => !Object.keys(modes).some((name) => /^auto *$/i.test(name)), 'a mode cannot be named "auto"')
    .refine((modes) => Object.keys(modes).length <= LIMITS.modes, `there can be at most ${LIMITS.modes} modes`)
    .nullish()
    .describe('Your own modes by name, and your prompts for code-review and brainstorm.'),
});

/** What the user writes themselves. What Sunwell learns is in other files, so the two never overwrite each other. */
export const identityFileSchema = inAnyCase(identityFieldsSchema);
export type IdentityFile = z.infer<typeof identityFileSchema>;

export const IDENTITY_FILE_NAME = 'sunwell-identity.yaml';

export const IDENTITY_TEMPLATE = `# Your own words on how Sunwell answers you. Changes hold as soon as you save.
version: 1

# identity:
#   prompt: Talk to me as a colleague would.

# context_overrides:
#   incident:
#     prompt: Give the next command to run, and nothing else.
#     trigger: outage|on fire|sev ?1
`;
