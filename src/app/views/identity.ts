import { SCOPE_NAMES } from '../../base/scope-names';
import { count } from '../../base/text';
import { describeDay, oldestFirst } from '../../base/time';
import { type Scope, SCOPES } from '../../base/vocabulary';
import type { ModeView, TraitRow, VersionRow } from '../../protocol/views';
import type { IdentityData } from '../../style/identity-store';
import { isSameIdentity, snapshot } from '../../style/snapshot';
import { type ResolvedStyle, seenFrom } from '../../style/style';
import type { ResolvedTrait } from '../../style/traits';
import { describeDelta, type Version } from '../../style/versions';
import { labelOf } from '../../style/wording';

export function modeView({ mode, guide, author, traits }: ResolvedStyle, now: Date): ModeView {
  return { ...mode, guide: guide.text, guideAuthor: author, traits: traits.map((trait) => traitRow(trait, now)) };
}

/** The session of a wish that came back with a restored version. */
export const RESTORED = 'restore';

function traitRow(trait: ResolvedTrait, now: Date): TraitRow {
  const { id, quote, source, scope, confidence, mode, at, support } = trait;
  const how =
    source === 'stated'
      ? `${trait.session === RESTORED ? 'you restored it' : 'you said so'} ${describeDay(at, now)}`
      : `noticed ${count(support.length, 'time')}, last ${describeDay(at, now)}`;
  const reason = [how, SCOPE_NAMES[scope], ...(mode === 'general' ? [] : [`in ${mode} only`])].join(' · ');
  return { id, label: labelOf(trait), reason, quote, source, scope, confidence, isPinned: trait.isPinned ?? false };
}

export interface PlacedVersion {
  /** "3" for the global identity, "p3" for the project's. */
  id: string;
  scope: Scope;
  version: Version;
  previous?: Version;
  isCurrent: boolean;
}

/** Newest first. */
export function placedVersions(data: IdentityData, now: Date): PlacedVersion[] {
  return SCOPES.flatMap((scope) =>
    data.histories[scope].versions.map((version, index, versions) => ({
      id: `${scope === 'workspace' ? 'p' : ''}${version.number}`,
      scope,
      version,
      previous: versions[index - 1],
      // A wish holds before any digest, and the last version is then one to go back to.
      isCurrent: index === versions.length - 1 && isSameIdentity(version, snapshot(seenFrom(scope, data), now)),
    })),
  )
    .sort((a, b) => oldestFirst(a.version, b.version))
    .reverse();
}

export function versionRow({ id, scope, version, previous, isCurrent }: PlacedVersion, now: Date): VersionRow {
  const title = `Version ${id} · ${SCOPE_NAMES[scope]} · ${describeDay(version.at, now)}`;
  return { id, title, delta: describeDelta(previous, version), guide: version.guide, isCurrent };
}
