import type { Erasure } from '../memory/memory';
import { wordGuide } from './guide';
import type { IdentityFile } from './identity-file';
import { type Preference, styleKey } from './observation';
import type { Version } from './versions';
import { isFreeText } from './wording';

export function purgedVersion(version: Version, erasure: Erasure): Version {
  const scrub = (text: string): string => erasure.scrub(text);
  const isErased = (trait: Preference): boolean =>
    isFreeText(trait) && (erasure.takesKey(styleKey(trait)) || erasure.names(trait.value));
  const traits = version.traits.filter((trait) => !isErased(trait));
  const isIntact = traits.length === version.traits.length;
  const guide = isIntact
    ? scrub(version.guide)
    : wordGuide(
        '',
        traits.filter(({ mode }) => mode === 'general'),
      ).text;
  const note = version.note && scrub(version.note);
  return {
    ...version,
    traits,
    guide,
    note,
    tone: scrub(version.tone),
    pace: scrub(version.pace),
    values: version.values.filter(scrub),
    author: isIntact ? version.author : 'traits',
  };
}

export function purgedOwnWords(own: IdentityFile, erasure: Erasure): IdentityFile {
  const scrub = (text: string): string => erasure.scrub(text);
  const clean = (text: string | null | undefined): typeof text => text && (scrub(text) || undefined);
  const overrides = Object.entries(own.context_overrides ?? {}).map(
    ([name, mode]) => [name, { ...mode, prompt: scrub(mode.prompt), trigger: clean(mode.trigger) }] as const,
  );
  return {
    ...own,
    identity: own.identity && {
      ...own.identity,
      prompt: clean(own.identity.prompt),
      tone: clean(own.identity.tone),
      pace: clean(own.identity.pace),
      values: own.identity.values && own.identity.values.filter(scrub),
    },
    context_overrides: own.context_overrides && Object.fromEntries(overrides),
  };
}
