import { IMPORT_SESSION } from '../archive/session';
import { derivedId } from '../base/ids';
import { refusal } from '../base/problem';
import { redact } from '../base/redaction';
import { count, shorten } from '../base/text';
import { recordVersion, updateOwn } from '../knowledge/identity-editing';
import { type Services, servicesOf, type Uses } from '../knowledge/services';
import { mentionedStyles } from '../style/mentioned-styles';
import { isBuiltIn, modeName, withModes } from '../style/modes';
import type { Preference, StoredObservation } from '../style/observation';
import { snapshot } from '../style/snapshot';
import { seenFrom } from '../style/style';
import { MIN_CONFIDENCE } from '../style/traits';
import { type Version, withVersion } from '../style/versions';
import type { Mannerism } from '../style/wording';
import { type IdentityDocument, readIdentityYaml } from './identity-yaml';

/** Says what became of each part of the file. Of several identities in it, the last one's guide holds. */
export async function importIdentity(services: Services, path: string, yaml: string): Promise<string[]> {
  const { documents, unused } = readIdentityYaml(path, (await redact(yaml)).text);
  const own = documents.flatMap(ownParts);
  const others = documents.flatMap(({ identities }) => Object.entries(identities ?? {}));
  if (own.length + others.length === 0)
    throw refusal(`${path}: it has no identity, observations or context_overrides to import.`);

  const reports = (await importParts(services, own)).map((report) => `Imported ${report}.`);
  for (const [typed, identity] of others) {
    const name = await services.users.add(typed);
    const imported = await importParts(await servicesOf(services, name), [{ identity }]);
    reports.push(`Imported for ${name}: ${imported.join('')}. /user ${name} switches.`);
  }
  const idleTriggers = own
    .flatMap(({ context_overrides: modes }) => Object.entries(modes ?? {}))
    .filter(([name, { trigger }]) => trigger && isBuiltIn(modeName(name)))
    .map(([name]) => name);
  if (idleTriggers.length > 0)
    reports.push(`Detected by meaning, so their triggers are not used: ${idleTriggers.join(', ')}.`);
  if (unused.length > 0) reports.push(`Not used: ${shorten(unused.join(', '), 300)}.`);
  return reports;
}

/** What a document holds for the active user, with one identity at most in each part. */
function ownParts({ global_identity: general, ...document }: IdentityDocument): IdentityDocument[] {
  const { identity, observations, context_overrides: modes, identity_history: history } = document;
  if (general && identity) return [{ identity: general, last_updated: document.last_updated }, document];
  return (general ?? identity ?? observations ?? modes ?? history)
    ? [{ ...document, identity: identity ?? general }]
    : [];
}

async function importParts(
  services: Uses<'clock' | 'knowledge'>,
  parts: readonly IdentityDocument[],
): Promise<string[]> {
  // A guide that the import replaces can then be restored.
  if (parts.some(({ identity }) => identity?.prompt)) await recordVersion(services, 'global');
  const reports: string[] = [];
  for (const part of parts) reports.push(await importPart(services, part));
  return reports;
}

async function importPart(services: Uses<'clock' | 'knowledge'>, part: IdentityDocument): Promise<string> {
  const { identity } = services.knowledge;
  const { prompt, tone, pace, values, confidence } = part.identity ?? {};
  const updated = part.last_updated ?? services.clock.now().toISOString();
  const isUsable = (confidence ?? 1) >= MIN_CONFIDENCE;
  const facets = Object.entries({ prompt, tone, pace, values }).filter(([, value]) => value?.length);
  const replaced = (await identity.own.read()).identity?.prompt;

  await updateOwn(services, (own) => {
    // An imported guide is no newer word than the wishes that the user has stated here.
    const written = { ...own.identity, ...Object.fromEntries(facets), ...(prompt && { edited: undefined }) };
    const merged = isUsable && facets.length > 0 ? { ...own, identity: written } : own;
    return part.context_overrides ? withModes(merged, part.context_overrides) : merged;
  });
  const evidence = observationsOf(part, updated);
  const added = await services.knowledge.commit(({ observations }) => observations.add('global', evidence));
  await addVersions(services, part, { updated, isUsable });

  const isReplacing = prompt && replaced && prompt !== replaced;
  const named = facets.map(([facet]) => (facet === 'prompt' ? 'guide' : facet)).join(', ');
  const fate = isUsable
    ? isReplacing && ' (the guide before it stays as a version)'
    : ` as a version only (the confidence is below ${MIN_CONFIDENCE})`;
  const left = evidence.length - added.length;
  const past = part.identity_history?.length ?? 0;
  const modes = Object.keys(part.context_overrides ?? {}).length;
  const imported = [
    named && `the ${named}${fate || ''}`,
    evidence.length > 0 &&
      count(added.length, 'observation') + (left > 0 ? ` (${left} more were known, removed or past the cap)` : ''),
    modes > 0 && count(modes, 'mode'),
    past > 0 && count(past, 'earlier version'),
  ];
  return imported.filter(Boolean).join('; ') || 'nothing';
}

function observationsOf({ observations, identity }: IdentityDocument, updated: string): StoredObservation[] {
  return [...(observations ?? []), ...(identity?.observations ?? [])].map(({ timestamp, observation, confidence }) => {
    const id = derivedId(IMPORT_SESSION, timestamp ?? '', observation);
    const origin = { id, turn: id, session: IMPORT_SESSION, at: timestamp ?? updated, mode: 'general' };
    return { ...origin, ...preferenceIn(observation), source: 'inferred', confidence, quote: observation };
  });
}

const MANNERISM_CUES: [Mannerism, RegExp][] = [
  ['tests-memory', /\b(?:test|verif|check)\w*\b.*\b(?:memory|recall)\b/i],
  ['appreciative', /\b(?:appreciation|appreciative|gratitude|grateful|thanks)\b/i],
  ['frustrated', /\bfrustrat/i],
  ['follows-up', /\bfollow[- ]ups?\b|\bback[- ]and[- ]forth\b/i],
];

/** As a trait or a mannerism where it names one, so that it counts together with what is noticed here. */
function preferenceIn(observation: string): Preference {
  const mannerism = MANNERISM_CUES.find(([, cue]) => cue.test(observation))?.[0];
  return mentionedStyles(observation)[0] ?? { trait: 'other', value: mannerism ?? observation };
}

/** They get the traits that hold now, since the file has none: restoring one changes the guide alone. */
async function addVersions(
  { knowledge: { identity }, clock }: Uses<'clock' | 'knowledge'>,
  part: IdentityDocument,
  { updated, isUsable }: { updated: string; isUsable: boolean },
): Promise<void> {
  const current = snapshot(seenFrom('global', await identity.read()), clock.now());
  const blank = { ...current, author: 'user' as const, tone: '', pace: '', values: [], confidence: 1 };
  const versions: Omit<Version, 'number'>[] = (part.identity_history ?? []).map((past) => ({
    ...blank,
    at: past.date,
    guide: past.prompt,
    observationCount: past.observation_count,
    note: past.delta || 'Imported',
  }));
  const { prompt, tone, pace, values, confidence } = part.identity ?? {};
  if (prompt || tone || pace || values?.length) {
    const unused = { ...blank, guide: prompt ?? '', tone: tone ?? '', pace: pace ?? '', values: values ?? [] };
    versions.push({
      ...(isUsable ? current : unused),
      at: updated,
      confidence: confidence ?? 1,
      observationCount: part.observation_count ?? current.observationCount,
      note: part.turn_count ? `Imported, after ${count(part.turn_count, 'turn')}` : 'Imported',
    });
  }
  await identity.histories.global.update((history) =>
    versions
      .filter(({ guide, note }) => !history.versions.some((known) => known.guide === guide && known.note === note))
      .reduce(withVersion, history),
  );
}
