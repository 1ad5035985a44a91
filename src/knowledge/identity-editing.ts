import { RESTORED } from '../archive/session';
import { derivedId } from '../base/ids';
import { LIMITS } from '../base/limits';
import { refusal } from '../base/problem';
import { redact } from '../base/redaction';
import { oneLine, shorten } from '../base/text';
import type { Scope } from '../base/vocabulary';
import type { Receipt } from '../protocol/events';
import { createIfMissing } from '../storage/files';
import { IDENTITY_TEMPLATE, type IdentityFile, MODE_NAME, overrideSchema } from '../style/identity-file';
import { EMPTY_HISTORY } from '../style/identity-store';
import { defineModes, isBuiltIn, modeName, withModes, withoutMode } from '../style/modes';
import { type Observation, slotOf } from '../style/observation';
import { type PlacedVersion, restorationOf } from '../style/restoration';
import { isSameIdentity, snapshot } from '../style/snapshot';
import { seenFrom } from '../style/style';
import { type Version, withVersion } from '../style/versions';
import { forget } from './forgetting';
import type { Draft } from './knowledge';
import type { Uses } from './services';
import { toldNow } from './told';
import { changedSince, receiptOfChange } from './ways-back';

/** Changes the user's YAML file, which starts from a template with comments that explain it. */
export async function updateOwn(
  { knowledge }: Uses<'knowledge'>,
  change: (own: IdentityFile) => IdentityFile,
): Promise<void> {
  await createIfMissing(knowledge.identity.own.path, IDENTITY_TEMPLATE);
  await knowledge.identity.own.update(change);
}

export async function editGuide(services: Uses<'clock' | 'knowledge'>, typed: string): Promise<Receipt[]> {
  const { text } = await redact(typed.trim());
  if (text.length > LIMITS.guideCharacters)
    throw refusal(`A guide can have ${LIMITS.guideCharacters} characters, and this one has ${text.length}.`);
  const before = (await services.knowledge.identity.own.read()).identity;
  if (!text && !before?.prompt) return [];
  await recordVersion(services, 'global');
  await setOwnGuide(services, text);
  await recordVersion(services, 'global', { note: text ? 'Worded by you' : 'Wording handed back to Sunwell' });
  const summary = text ? 'The guide is now in your words.' : 'Sunwell words the guide again.';
  const undo = async (): Promise<void> => {
    await putGuideBack(services, before, text);
    await recordVersion(services, 'global');
  };
  return [
    await receiptOfChange(
      services,
      { id: 'guide', kind: 'identity', scope: 'global', text: 'The guide', summary },
      undo,
    ),
  ];
}

function putGuideBack(services: Uses<'knowledge'>, before: IdentityFile['identity'], since: string): Promise<void> {
  return updateOwn(services, (own) => {
    if (![since.trim(), before?.prompt ?? ''].includes(own.identity?.prompt ?? '')) throw changedSince();
    return { ...own, identity: { ...own.identity, prompt: before?.prompt, edited: before?.edited } };
  });
}

function setOwnGuide(services: Uses<'clock' | 'knowledge'>, text: string): Promise<void> {
  const edited = services.clock.now().toISOString();
  return updateOwn(services, (own) => ({
    ...own,
    identity: { ...own.identity, prompt: text || undefined, edited: text ? edited : undefined },
  }));
}

export async function saveMode(
  services: Uses<'clock' | 'knowledge'>,
  typed: { name: string; prompt: string; trigger: string; isNew?: boolean },
): Promise<Receipt[]> {
  const name = modeName(typed.name);
  if (!MODE_NAME.test(name) || name === 'auto')
    throw refusal('A mode needs a name of up to 40 letters, digits or hyphens, other than "auto".');
  const known = defineModes([await services.knowledge.identity.own.read()]).find((mode) => mode.name === name);
  if (known && typed.isNew) throw refusal(`There is already a mode "${name}". Choose another name, or edit that mode.`);
  if (name === 'general') return editGuide(services, typed.prompt);
  if (!typed.prompt.trim()) throw refusal('A mode needs a prompt that says how to answer in it.');
  if (isBuiltIn(name) && typed.trigger.trim()) throw refusal(`${name} is detected by meaning, and takes no trigger.`);
  const parsed = overrideSchema.safeParse({
    prompt: (await redact(typed.prompt)).text,
    trigger: typed.trigger.trim() || undefined,
  });
  if (!parsed.success)
    throw refusal(`The mode was not saved: ${parsed.error.issues.map(({ message }) => message).join('; ')}.`);
  await updateOwn(services, (own) => withModes(own, { [name]: parsed.data }));
  if (!known) return [];
  const undo = (): Promise<void> =>
    updateOwn(services, (own) => {
      const now = defineModes([own]).find((mode) => mode.name === name);
      if (!now || ![parsed.data.prompt, known.prompt].includes(now.prompt)) throw changedSince();
      const was = { prompt: known.prompt, trigger: known.trigger || undefined };
      return known.isCustomised ? withModes(own, { [name]: was }) : withoutMode(own, name);
    });
  const summary = `Changed the mode ${name}. Its prompt was: ${shorten(oneLine(known.prompt), 80)}`;
  return [await receiptOfChange(services, { id: name, kind: 'identity', scope: 'global', text: name, summary }, undo)];
}

export async function removeMode(services: Uses<'knowledge'>, name: string): Promise<void> {
  await updateOwn(services, (own) => withoutMode(own, name));
}

/** Removes a trait with the evidence that it outranked, which would otherwise take its place. */
export async function removeTrait(
  services: Uses<'clock' | 'everywhere' | 'knowledge'>,
  winner: Observation,
): Promise<void> {
  const { observations } = services.knowledge;
  const rivals = (await observations.all()).filter(
    (other) => slotOf(other) === slotOf(winner) && (other.scope === winner.scope || other.source === 'inferred'),
  );
  await forget(services, { memories: rivals.map((rival) => observations.describe(rival)) });
}

/** Makes the traits and the guide those of an earlier version. What stood before becomes a version too. */
export async function restore(services: Uses<'clock' | 'knowledge'>, placed: PlacedVersion): Promise<Receipt> {
  const { id, scope, version } = placed;
  const { identity } = services.knowledge;
  const record = async (details?: Partial<Version>): Promise<void> => {
    if (scope === 'workspace') await recordVersion(services, 'global');
    await recordVersion(services, scope, details);
  };
  await record();
  const before = await identity.read();
  const { missing, outdated, guide } = restorationOf(placed, before, services.clock.now());

  const { id: turn, at, orderedAt } = await toldNow(services);
  await services.knowledge.commit(async ({ observations }) => {
    for (const { scope: place, ...trait } of missing) {
      const origin = { id: derivedId(turn, slotOf(trait)), turn, session: RESTORED, at, orderedAt };
      await observations.add(place, [{ ...trait, ...origin, source: 'stated', confidence: 1 }]);
    }
    await observations.withdraw(
      outdated.map(({ id }) => id),
      turn,
    );
  });
  if (guide !== undefined) await setOwnGuide(services, guide);
  // Only the model's wording cannot be derived again.
  const wording = version.author === 'model' && { guide: version.guide, author: version.author };
  await record({ ...wording, note: `Restored version ${id}` });

  const undo = async ({ observations }: Draft): Promise<void> => {
    if (guide !== undefined) await putGuideBack(services, before.own.identity, guide);
    await observations.change((stored) => {
      if (stored.turn === turn) return undefined;
      return stored.retiredBy === turn ? { ...stored, retiredBy: undefined } : stored;
    });
    await record();
  };
  const text = `version ${id}`;
  return receiptOfChange(services, { id, kind: 'identity', scope, text, summary: `Restored ${text}.` }, undo);
}

/** Erases the observations and versions of these scopes, and for the global one the user's own guide. Modes and facts stay. */
export async function clearIdentity(
  services: Uses<'everywhere' | 'knowledge'>,
  scopes: readonly Scope[],
): Promise<void> {
  const { identity, isIsolated } = services.knowledge;
  await services.knowledge.commit(async ({ observations }) => {
    await observations.change((observation, scope) => (scopes.includes(scope) ? undefined : observation));
    for (const scope of scopes) await identity.histories[scope].update(() => EMPTY_HISTORY);
    if (!scopes.includes('global')) return;
    await identity.own.update((own) => (own.identity ? { ...own, identity: undefined } : own));
    // Every project's versions repeat the global traits. The next digest there records what is left.
    for (const project of isIsolated ? [services.knowledge] : await services.everywhere()) {
      const history = project.identity.histories.workspace;
      if ((await history.read()).versions.length > 0) await history.update(() => EMPTY_HISTORY);
    }
  });
}

/** Records the identity as it stands, unless that is what the last version says and there is nothing to note. */
export async function recordVersion(
  { knowledge, clock }: Uses<'clock' | 'knowledge'>,
  scope: Scope,
  details?: Partial<Version>,
): Promise<void> {
  const version = snapshot(seenFrom(scope, await knowledge.identity.read()), clock.now());
  await knowledge.identity.histories[scope].update((history) => {
    const isKnown = isSameIdentity(history.versions.at(-1), version);
    return isKnown && !details ? history : withVersion(history, { ...version, ...details });
  });
}
