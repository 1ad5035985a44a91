import { RESTORED } from '../../archive/session';
import { SCOPE_NAMES } from '../../base/scope-names';
import { count } from '../../base/text';
import { describeDay } from '../../base/time';
import type { ModeView, TraitRow, VersionRow } from '../../protocol/views';
import type { PlacedVersion } from '../../style/restoration';
import type { ResolvedStyle } from '../../style/style';
import type { ResolvedTrait } from '../../style/traits';
import { describeDelta } from '../../style/versions';
import { labelOf } from '../../style/wording';

export function modeView({ mode, guide, author, traits }: ResolvedStyle, now: Date): ModeView {
  return { ...mode, guide: guide.text, guideAuthor: author, traits: traits.map((trait) => traitRow(trait, now)) };
}

function traitRow(trait: ResolvedTrait, now: Date): TraitRow {
  const { id, quote, source, scope, confidence, mode, at, support } = trait;
  const how =
    source === 'stated'
      ? `${trait.session === RESTORED ? 'you restored it' : 'you said so'} ${describeDay(at, now)}`
      : `noticed ${count(support.length, 'time')}, last ${describeDay(at, now)}`;
  const reason = [how, SCOPE_NAMES[scope], ...(mode === 'general' ? [] : [`in ${mode} only`])].join(' · ');
  return { id, label: labelOf(trait), reason, quote, source, scope, confidence, isPinned: trait.isPinned ?? false };
}

export function versionRow({ id, scope, version, previous, isCurrent }: PlacedVersion, now: Date): VersionRow {
  const title = `Version ${id} · ${SCOPE_NAMES[scope]} · ${describeDay(version.at, now)}`;
  return { id, title, delta: describeDelta(previous, version), guide: version.guide, isCurrent };
}
