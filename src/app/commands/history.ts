import { refusal } from '../../base/problem';
import { sentences, shorten } from '../../base/text';
import type { Scope } from '../../base/vocabulary';
import { restore } from '../../knowledge/identity-editing';
import type { Uses } from '../../knowledge/services';
import { item, line } from '../../protocol/lines';
import { type PlacedVersion, placedVersions, restorationOf } from '../../style/restoration';
import { describeTrait, type Version, type VersionTrait } from '../../style/versions';
import { versionRow } from '../views/identity';
import { type Invocation, type Outcome, refuseIfIncognito, say } from './command';

const NO_VERSIONS = 'There are no versions yet. One is recorded whenever a digest finds that the identity has changed.';
const MOST_CHOICES = 10;

/** Lists the versions, or with an id shows what that one changed. */
export async function history({ person, argument }: Invocation): Promise<Outcome> {
  if (!argument) return offerVersions(person, 'Show', '/identity history');
  const placed = await findVersion(person, argument);
  const { title, delta } = versionRow(placed, person.clock.now());
  return {
    lines: [line(title, delta)],
    diff: { title, before: asText(placed.previous), after: asText(placed.version) },
  };
}

export async function restoreVersion({ person, argument, session }: Invocation): Promise<Outcome> {
  if (!argument) return offerVersions(person, 'Restore', '/identity restore');
  refuseIfIncognito(session);
  const [, typed = argument, confirmation] = /^(.*)\s(confirm)$/i.exec(argument) ?? [];
  const placed = await findVersion(person, typed.trim());
  const everywhere = placed.scope === 'workspace' && !confirmation ? await globalChanges(person, placed) : [];
  if (everywhere.length > 0) {
    return {
      lines: [
        line(`Restoring version ${placed.id} also changes how Sunwell answers you in every other project.`),
        ...everywhere.map((change) => item(change)),
      ],
      choices: [{ label: 'Restore it everywhere', command: `/identity restore ${placed.id} confirm` }],
    };
  }
  const receipt = await restore(person, placed);
  return { lines: placed.version.guide ? [item(placed.version.guide)] : [], receipts: [receipt] };
}

async function globalChanges(
  { knowledge, clock }: Uses<'clock' | 'knowledge'>,
  placed: PlacedVersion,
): Promise<string[]> {
  if (knowledge.isIsolated) return [];
  const { missing, outdated, guide } = restorationOf(placed, await knowledge.identity.read(), clock.now());
  const global = (traits: readonly (VersionTrait & { scope: Scope })[]): Set<string> =>
    new Set(traits.filter(({ scope }) => scope === 'global').map(describeTrait));
  const [added, removed] = [global(missing), global(outdated)];
  return [
    ...[...added].map((trait) => `Holds again: ${trait}`),
    ...[...removed].filter((trait) => !added.has(trait)).map((trait) => `Withdrawn: ${trait}`),
    ...(guide === undefined ? [] : [guide ? `Your guide becomes: ${guide}` : 'Your own guide is set aside']),
  ];
}

async function offerVersions(
  { knowledge, clock }: Uses<'clock' | 'knowledge'>,
  verb: string,
  command: string,
): Promise<Outcome> {
  const now = clock.now();
  const rows = placedVersions(await knowledge.identity.read(), now).map((version) => versionRow(version, now));
  if (rows.length === 0) return say(NO_VERSIONS);
  return {
    lines: rows.map(({ title, delta }) => item(title, delta)),
    choices: rows
      .slice(0, MOST_CHOICES)
      .map(({ id, delta }) => ({ label: `${verb} version ${id}: ${shorten(delta, 50)}`, command: `${command} ${id}` })),
  };
}

async function findVersion({ knowledge, clock }: Uses<'clock' | 'knowledge'>, typed: string): Promise<PlacedVersion> {
  const wanted = typed.toLowerCase().replace(/^v(?:ersion)?\s*/, '');
  const placed = placedVersions(await knowledge.identity.read(), clock.now()).find(({ id }) => id === wanted);
  if (!placed) throw refusal(`There is no version "${shorten(typed, 20)}". /identity history lists them.`);
  return placed;
}

/** One point a line, so that a diff shows each change by itself. */
function asText(version: Version | undefined): string {
  if (!version) return '';
  const { guide, traits, tone, pace, values } = version;
  const indented = (lines: string[]): string[] => lines.map((text) => `  ${text}`);
  return [
    'Guide',
    ...indented(sentences(guide)),
    'Traits',
    ...indented(traits.map(describeTrait).sort()),
    `Tone: ${tone}`,
    `Pace: ${pace}`,
    `Values: ${values.join(', ')}`,
    '',
  ].join('\n');
}
