import type { Mode, Scope } from '../base/vocabulary';
import { fingerprint, type Guide, wordGuide } from './guide';
import type { IdentityFile } from './identity-file';
import type { IdentityData } from './identity-store';
import { contradicts } from './mentioned-styles';
import { defineModes, type ModeDefinition } from './modes';
import { type Preference, traitKey } from './observation';
import { type Profile, profileOf } from './profile';
import { isWish, MIN_CONFIDENCE, type ResolvedTrait, resolveTraits } from './traits';
import type { Version } from './versions';

/** How to answer in one mode. */
export interface ResolvedStyle {
  mode: ModeDefinition;
  traits: ResolvedTrait[];
  /** The wishes in the message being answered, then `traits`. */
  preferences: Preference[];
  guide: Guide;
  author: Version['author'];
  profile: Profile;
}

/**
 * The one place that decides the style. `wishes` are those in the message being answered: they outrank all else.
 * The guide's base is the mode's prompt; in `general`, the user's own wording, else a digest that is still fresh.
 */
export function resolveStyle(
  data: IdentityData,
  modeName: Mode,
  now: Date,
  wishes: readonly Preference[] = [],
): ResolvedStyle {
  const modes = defineModes([data.own]);
  const mode = modes.find(({ name }) => name === modeName) ?? {
    name: modeName,
    isBuiltIn: false,
    isCustomised: false,
    prompt: '',
    trigger: '',
  };
  const own = data.own.identity;
  const ownGuide = mode.name === 'general' ? own?.prompt || mode.prompt : '';
  const prompt = ownGuide || mode.prompt;
  const overruled = new Set(wishes.map(traitKey));
  const traits = resolveTraits(data.observations, { name: mode.name, prompt }, now).filter(
    (trait) => !overruled.has(traitKey(trait)) && !yieldsToOwnGuide(trait, own),
  );
  const preferences = [...wishes, ...traits];
  const digest = prompt ? undefined : freshDigest(data, preferences);
  const derived = profileOf(traits);
  const guide = wordGuide(digest?.guide ?? prompt, preferences);
  const agreeing = (facet: string | null | undefined): string =>
    facet && !contradicts(facet, preferences) ? facet : '';
  const written = {
    tone: agreeing(own?.tone),
    pace: agreeing(own?.pace),
    values: (own?.values ?? []).filter(agreeing),
  };
  return {
    mode: { ...mode, prompt, isCustomised: mode.isCustomised || ownGuide !== '' },
    traits,
    preferences,
    guide: { ...guide, overflow: [...guide.overflow, ...(mode.name === 'general' ? describeFacets(written) : [])] },
    author: ownGuide || mode.isCustomised ? 'user' : digest ? 'model' : 'traits',
    profile: {
      tone: written.tone || derived.tone,
      pace: written.pace || derived.pace,
      values: [...new Set([...written.values, ...derived.values])],
      confidence: ownGuide ? 1 : derived.confidence,
    },
  };
}

/** Every trait in force, once: the general ones, then those bound to each mode. */
export function traitsOfAllModes(data: IdentityData, now: Date): ResolvedTrait[] {
  return defineModes([data.own]).flatMap(({ name }) =>
    resolveStyle(data, name, now).traits.filter(({ mode }) => mode === name),
  );
}

/** The identity as one scope sees it: the workspace inherits from the global scope, and never the other way. */
export function seenFrom(scope: Scope, data: IdentityData): IdentityData {
  return scope === 'workspace'
    ? data
    : { ...data, observations: data.observations.filter((observation) => observation.scope === 'global') };
}

/** For a project that is set not to fall back on the global identity: only what was said in its own chats. */
export function withoutGlobalFallback(data: IdentityData, sessions: ReadonlySet<string>): IdentityData {
  return {
    ...data,
    observations: data.observations.filter(({ scope, session }) => scope === 'workspace' || sessions.has(session)),
    own: { ...data.own, identity: undefined },
  };
}

/** The user's edit is their newer word on a trait, unless they pinned it, bound it to a mode or stated it again since. */
function yieldsToOwnGuide(trait: ResolvedTrait, own: IdentityFile['identity']): boolean {
  if (!own?.prompt || !own.edited || !isWish(trait) || trait.isPinned || trait.mode !== 'general') return false;
  return Date.parse(trait.at) <= Date.parse(own.edited) && contradicts(own.prompt, [trait]);
}

/** Derived tone, pace and values only restate the traits. Those that the user wrote must reach the model too. */
function describeFacets({ tone, pace, values }: Omit<Profile, 'confidence'>): string[] {
  return [
    tone && `Preferred tone: ${tone}`,
    pace && `Preferred pace: ${pace}`,
    values.length > 0 ? `The user values: ${values.join('; ')}` : '',
  ].filter(Boolean);
}

function freshDigest({ histories }: IdentityData, traits: readonly Preference[]): Version | undefined {
  return [histories.workspace.versions.at(-1), histories.global.versions.at(-1)].find(
    (version) =>
      version?.author === 'model' &&
      version.confidence >= MIN_CONFIDENCE &&
      fingerprint(version.traits.filter(({ mode }) => mode === 'general')) === fingerprint(traits),
  );
}
