import { derivedId } from '../base/ids';
import { LIMITS } from '../base/limits';
import { refusal } from '../base/problem';
import { redact } from '../base/redaction';
import { type Scope, SCOPES } from '../base/vocabulary';
import { baseOf } from '../identity/guide';
import { type IdentityFile, IDENTITY_TEMPLATE, MODE_NAME, overrideSchema } from '../identity/identity-file';
import { EMPTY_HISTORY } from '../identity/identity-store';
import { isBuiltIn, modeName } from '../identity/modes';
import { type Observation, slotOf, styleKey } from '../identity/observation';
import { isSameIdentity, snapshot } from '../identity/snapshot';
import { seenFrom } from '../identity/style';
import { type Version, type VersionTrait, withVersion } from '../identity/versions';
import { createIfMissing } from '../storage/files';
import { forget } from './forgetting';
import type { Person } from './person';
import { toldNow } from './telling';
import { type PlacedVersion, RESTORED } from './views/identity';

/** Changes the user's YAML file, which starts from a template with comments that explain it. */
export async function updateOwn({ knowledge }: Person, change: (own: IdentityFile) => IdentityFile): Promise<void> {
  await createIfMissing(knowledge.identity.own.path, IDENTITY_TEMPLATE);
  await knowledge.identity.own.update(change);
}

export async function editGuide(person: Person, typed: string): Promise<void> {
  const { text } = await redact(typed.trim());
  if (text.length > LIMITS.guideCharacters)
    throw refusal(`A guide can have ${LIMITS.guideCharacters} characters, and this one has ${text.length}.`);
  if (!text && !(await person.knowledge.identity.own.read()).identity?.prompt) return;
  await recordVersion(person, 'global');
  await setOwnGuide(person, text);
  await recordVersion(person, 'global', { note: text ? 'Worded by you' : 'Wording handed back to Sunwell' });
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
  typed: { name: string; prompt: string; trigger: string },
): Promise<void> {
  const name = modeName(typed.name);
  if (!MODE_NAME.test(name) || name === 'auto')
    throw refusal('A mode needs a name of up to 40 letters, digits or hyphens, other than "auto".');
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
  await updateOwn(person, (own) => ({
    ...own,
    context_overrides: Object.fromEntries(
      Object.entries(own.context_overrides ?? {}).filter(([key]) => modeName(key) !== modeName(name)),
    ),
  }));
}

/** Removes a trait with the evidence that it outranked, which would otherwise take its place. */
export async function removeTrait(person: Person, winner: Observation): Promise<void> {
  const observations = (await person.knowledge.identity.observations.all()).filter(
    (other) => slotOf(other) === slotOf(winner) && (other.scope === winner.scope || other.source === 'inferred'),
  );
  await forget(person, { observations });
}

/** Makes the traits and the guide those of an earlier version. What stood before becomes a version too, so it can be undone. */
export async function restore(person: Person, { id, scope, version }: PlacedVersion): Promise<void> {
  const { identity } = person.knowledge;
  // A project's version holds global traits too, so restoring it can change both.
  const scopes = SCOPES.filter((other) => other === 'global' || other === scope);
  for (const changing of scopes) await recordVersion(person, changing);
  const data = seenFrom(scope, await identity.read());
  const isIn = (traits: readonly VersionTrait[]) => (trait: VersionTrait) =>
    traits.some((other) => other.mode === trait.mode && styleKey(other) === styleKey(trait));
  const current = snapshot(data, person.clock.now()).traits;
  const missing = version.traits.filter((trait) => !isIn(current)(trait));
  const changed = new Set([...missing, ...current.filter((trait) => !isIn(version.traits)(trait))].map(slotOf));
  const outdated = data.observations.filter((observation) => changed.has(slotOf(observation)));

  const { id: turn, at, orderedAt } = await toldNow(person);
  for (const trait of missing) {
    // The wish's own words and place, where they are still known.
    const original = outdated.findLast((observation) => isIn([trait])(observation));
    const quote = original?.quote ?? '';
    const wish = {
      ...trait,
      id: derivedId(turn, slotOf(trait)),
      turn,
      session: RESTORED,
      at,
      orderedAt,
      source: 'stated',
      confidence: 1,
      quote,
    } as const;
    await identity.add(original?.scope ?? scope, [wish]);
  }
  await identity.observations.change((stored) =>
    !stored.retiredBy && outdated.some((other) => other.id === stored.id) ? { ...stored, retiredBy: turn } : stored,
  );
  if (version.author === 'user' || data.own.identity?.prompt)
    await setOwnGuide(person, version.author === 'user' ? baseOf(version.guide, version.traits) : '');
  if (scope === 'workspace') await recordVersion(person, 'global');
  // Only the model's wording cannot be derived again.
  const wording = version.author === 'model' && { guide: version.guide, author: version.author };
  await recordVersion(person, scope, { ...wording, note: `Restored version ${id}` });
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
