import type { Person } from '../app/person';
import { type PlacedVersion, RESTORED } from '../app/views/identity';
import { derivedId } from '../base/ids';
import { LIMITS } from '../base/limits';
import { refusal } from '../base/problem';
import { redact } from '../base/redaction';
import { oneLine, shorten } from '../base/text';
import type { Scope } from '../base/vocabulary';
import { toldNow } from '../learning/telling';
import type { Receipt } from '../protocol/events';
import { createIfMissing } from '../storage/files';
import { baseOf } from '../style/guide';
import { IDENTITY_TEMPLATE, type IdentityFile, MODE_NAME, overrideSchema } from '../style/identity-file';
import { EMPTY_HISTORY, type IdentityData } from '../style/identity-store';
import { defineModes, isBuiltIn, modeName } from '../style/modes';
import { type Observation, slotOf, styleKey } from '../style/observation';
import { isSameIdentity, snapshot } from '../style/snapshot';
import { seenFrom } from '../style/style';
import { type Version, type VersionTrait, withVersion } from '../style/versions';
import { forget } from './forgetting';
import { changedSince, receiptOfChange } from './ways-back';

/** Changes the user's YAML file, which starts from a template with comments that explain it. */
export async function updateOwn({ knowledge }: Person, change: (own: IdentityFile) => IdentityFile): Promise<void> {
  await createIfMissing(knowledge.identity.own.path, IDENTITY_TEMPLATE);
  await knowledge.identity.own.update(change);
}

export async function editGuide(person: Person, typed: string): Promise<Receipt[]> {
  const { text } = await redact(typed.trim());
  if (text.length > LIMITS.guideCharacters)
    throw refusal(`A guide can have ${LIMITS.guideCharacters} characters, and this one has ${text.length}.`);
  const before = (await person.knowledge.identity.own.read()).identity;
  if (!text && !before?.prompt) return [];
  await recordVersion(person, 'global');
  await setOwnGuide(person, text);
  await recordVersion(person, 'global', { note: text ? 'Worded by you' : 'Wording handed back to Sunwell' });
  const summary = text ? 'The guide is now in your words.' : 'Sunwell words the guide again.';
  const undo = async (): Promise<void> => {
    await putGuideBack(person, before, text);
    await recordVersion(person, 'global');
  };
  return [
    await receiptOfChange(person, { id: 'guide', kind: 'identity', scope: 'global', text: 'The guide', summary }, undo),
  ];
}

function putGuideBack(person: Person, before: IdentityFile['identity'], since: string): Promise<void> {
  return updateOwn(person, (own) => {
    if (![since.trim(), before?.prompt ?? ''].includes(own.identity?.prompt ?? '')) throw changedSince();
    return { ...own, identity: { ...own.identity, prompt: before?.prompt, edited: before?.edited } };
  });
}

function setOwnGuide(person: Person, text: string): Promise<void> {
  const edited = person.clock.now().toISOString();
  return updateOwn(person, (own) => ({
    ...own,
    identity: { ...own.identity, prompt: text || undefined, edited: text ? edited : undefined },
  }));
}

export async function saveMode(
  person: Person,
  typed: { name: string; prompt: string; trigger: string; isNew?: boolean },
): Promise<Receipt[]> {
  const name = modeName(typed.name);
  if (!MODE_NAME.test(name) || name === 'auto')
    throw refusal('A mode needs a name of up to 40 letters, digits or hyphens, other than "auto".');
  const known = defineModes([await person.knowledge.identity.own.read()]).find((mode) => mode.name === name);
  if (known && typed.isNew) throw refusal(`There is already a mode "${name}". Choose another name, or edit that mode.`);
  if (name === 'general') return editGuide(person, typed.prompt);
  if (!typed.prompt.trim()) throw refusal('A mode needs a prompt that says how to answer in it.');
  if (isBuiltIn(name) && typed.trigger.trim()) throw refusal(`${name} is detected by meaning, and takes no trigger.`);
  const parsed = overrideSchema.safeParse({
    prompt: (await redact(typed.prompt)).text,
    trigger: typed.trigger.trim() || undefined,
  });
  if (!parsed.success)
    throw refusal(`The mode was not saved: ${parsed.error.issues.map(({ message }) => message).join('; ')}.`);
  await updateOwn(person, (own) => withModes(own, { [name]: parsed.data }));
  if (!known) return [];
  const undo = (): Promise<void> =>
    updateOwn(person, (own) => {
      const now = defineModes([own]).find((mode) => mode.name === name);
      if (!now || ![parsed.data.prompt, known.prompt].includes(now.prompt)) throw changedSince();
      const was = { prompt: known.prompt, trigger: known.trigger || undefined };
      return known.isCustomised ? withModes(own, { [name]: was }) : withoutMode(own, name);
    });
  const summary = `Changed the mode ${name}. Its prompt was: ${shorten(oneLine(known.prompt), 80)}`;
  return [await receiptOfChange(person, { id: name, kind: 'identity', scope: 'global', text: name, summary }, undo)];
}

/** The file with these modes added, each in the place of one that has its name in any spelling. */
export function withModes(own: IdentityFile, modes: NonNullable<IdentityFile['context_overrides']>): IdentityFile {
  const overrides = { ...own.context_overrides };
  for (const [name, mode] of Object.entries(modes))
    overrides[Object.keys(overrides).find((key) => modeName(key) === modeName(name)) ?? name] = mode;
  if (Object.keys(overrides).length > LIMITS.modes)
    throw refusal(`There can be at most ${LIMITS.modes} modes. Remove one first.`);
  return { ...own, context_overrides: overrides };
}

export async function removeMode(person: Person, name: string): Promise<void> {
  if (!isBuiltIn(modeName(name))) person.chats.leave(modeName(name));
  await updateOwn(person, (own) => withoutMode(own, name));
}

function withoutMode(own: IdentityFile, name: string): IdentityFile {
  const others = Object.entries(own.context_overrides ?? {}).filter(([key]) => modeName(key) !== modeName(name));
  return { ...own, context_overrides: Object.fromEntries(others) };
}

/** Removes a trait with the evidence that it outranked, which would otherwise take its place. */
export async function removeTrait(person: Person, winner: Observation): Promise<void> {
  const observations = (await person.knowledge.identity.observations.all()).filter(
    (other) => slotOf(other) === slotOf(winner) && (other.scope === winner.scope || other.source === 'inferred'),
  );
  await forget(person, { observations });
}

interface Restoration {
  /** The traits that come back, with the wish's own words and place where they are still known. */
  missing: (VersionTrait & Pick<Observation, 'quote' | 'scope'>)[];
  /** The evidence that gives way. */
  outdated: Observation[];
  /** Set if the user's own guide changes. Empty hands the wording back to Sunwell. */
  guide?: string;
}

/** What restoring a version would do. A project's version holds global traits too, so it can change both scopes. */
export function restorationOf({ scope, version }: PlacedVersion, identity: IdentityData, now: Date): Restoration {
  const data = seenFrom(scope, identity);
  const isIn = (traits: readonly VersionTrait[]) => (trait: VersionTrait) =>
    traits.some((other) => other.mode === trait.mode && styleKey(other) === styleKey(trait));
  const current = snapshot(data, now).traits;
  const missing = version.traits.filter((trait) => !isIn(current)(trait));
  const changed = new Set([...missing, ...current.filter((trait) => !isIn(version.traits)(trait))].map(slotOf));
  const rivals = data.observations.filter((observation) => changed.has(slotOf(observation)));
  const guide = version.author === 'user' ? baseOf(version.guide, version.traits) : '';
  return {
    missing: missing.map((trait) => {
      const original = rivals.findLast(isIn([trait]));
      return { ...trait, quote: original?.quote ?? '', scope: original?.scope ?? scope };
    }),
    outdated: rivals.filter(({ retiredBy }) => !retiredBy),
    guide: guide === (data.own.identity?.prompt ?? '') ? undefined : guide,
  };
}

/** Makes the traits and the guide those of an earlier version. What stood before becomes a version too. */
export async function restore(person: Person, placed: PlacedVersion): Promise<Receipt> {
  const { id, scope, version } = placed;
  const { identity } = person.knowledge;
  const record = async (details?: Partial<Version>): Promise<void> => {
    if (scope === 'workspace') await recordVersion(person, 'global');
    await recordVersion(person, scope, details);
  };
  await record();
  const before = await identity.read();
  const { missing, outdated, guide } = restorationOf(placed, before, person.clock.now());

  const { id: turn, at, orderedAt } = await toldNow(person);
  for (const { scope: place, ...trait } of missing) {
    const origin = { id: derivedId(turn, slotOf(trait)), turn, session: RESTORED, at, orderedAt };
    await identity.add(place, [{ ...trait, ...origin, source: 'stated', confidence: 1 }]);
  }
  await identity.observations.change((stored) =>
    !stored.retiredBy && outdated.some((other) => other.id === stored.id) ? { ...stored, retiredBy: turn } : stored,
  );
  if (guide !== undefined) await setOwnGuide(person, guide);
  // Only the model's wording cannot be derived again.
  const wording = version.author === 'model' && { guide: version.guide, author: version.author };
  await record({ ...wording, note: `Restored version ${id}` });

  const undo = async (): Promise<void> => {
    if (guide !== undefined) await putGuideBack(person, before.own.identity, guide);
    await identity.observations.change((stored) => {
      if (stored.turn === turn) return undefined;
      return stored.retiredBy === turn ? { ...stored, retiredBy: undefined } : stored;
    });
    await record();
  };
  const text = `version ${id}`;
  return receiptOfChange(person, { id, kind: 'identity', scope, text, summary: `Restored ${text}.` }, undo);
}

/** Erases the observations and versions of these scopes, and for the global one the user's own guide. Modes and facts stay. */
export async function clearIdentity(person: Person, scopes: readonly Scope[]): Promise<void> {
  const { identity } = person.knowledge;
  await person.knowledge.exclusively(async () => {
    await identity.observations.change((observation, scope) => (scopes.includes(scope) ? undefined : observation));
    for (const scope of scopes) await identity.histories[scope].update(() => EMPTY_HISTORY);
    if (!scopes.includes('global')) return;
    await identity.own.update((own) => (own.identity ? { ...own, identity: undefined } : own));
    // Every project's versions repeat the global traits. The next digest there records what is left.
    for (const project of await person.everywhere()) {
      const history = project.identity.histories.workspace;
      if ((await history.read()).versions.length > 0) await history.update(() => EMPTY_HISTORY);
    }
  });
}

/** Records the identity as it stands, unless that is what the last version says and there is nothing to note. */
export async function recordVersion(
  { knowledge, clock }: Person,
  scope: Scope,
  details?: Partial<Version>,
): Promise<void> {
  const version = snapshot(seenFrom(scope, await knowledge.identity.read()), clock.now());
  await knowledge.identity.histories[scope].update((history) => {
    const isKnown = isSameIdentity(history.versions.at(-1), version);
    return isKnown && !details ? history : withVersion(history, { ...version, ...details });
  });
}
