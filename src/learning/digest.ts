import { messageOf } from '../base/problem';
import { type Scope, SCOPES } from '../base/vocabulary';
import { learningModel } from '../knowledge/models';
import type { Uses } from '../knowledge/services';
import { type Activity, digestTrigger } from '../style/digest-triggers';
import { wordGuide } from '../style/guide';
import type { IdentityData } from '../style/identity-store';
import { hasSameTraits, isSameIdentity, snapshot } from '../style/snapshot';
import { seenFrom } from '../style/style';
import { MIN_CONFIDENCE } from '../style/traits';
import { type Version, withVersion } from '../style/versions';
import { isFreeText } from '../style/wording';
import { InvalidAnswer } from './findings';
import { askForGuide } from './guide-wording';

export type DigestResult = 'recorded' | 'unchanged' | 'too-little-evidence' | 'overtaken';

/** The scopes that have an identity of their own: a workspace has one only where it differs from the global one. */
export function digestibleScopes({ observations, histories }: IdentityData): Scope[] {
  const differs = observations.some(({ scope }) => scope === 'workspace') || histories.workspace.versions.length > 0;
  return SCOPES.filter((scope) => scope === 'global' || differs);
}

export async function digestWhereDue(
  services: Uses<'clock' | 'expectedPrompt' | 'knowledge' | 'log' | 'ollamas'>,
  activity: Activity,
  signal: AbortSignal,
): Promise<boolean> {
  const data = await services.knowledge.identity.read();
  let ran = false;
  for (const scope of digestibleScopes(data)) {
    const trigger = digestTrigger(seenFrom(scope, data).observations, data.histories[scope], activity);
    if (!trigger) continue;
    services.log(
      `Digest of the ${scope} identity (${trigger}): ${await digest(services, scope, { isForced: false }, signal)}`,
    );
    ran = true;
  }
  return ran;
}

/** Words the guide and records a version. The model is called with no lock held, and only if the traits have changed. */
export async function digest(
  services: Uses<'clock' | 'expectedPrompt' | 'knowledge' | 'log' | 'ollamas'>,
  scope: Scope,
  { isForced }: { isForced: boolean },
  signal: AbortSignal,
): Promise<DigestResult> {
  const { knowledge, clock } = services;
  const read = async (): Promise<IdentityData> => seenFrom(scope, await knowledge.identity.read());
  const data = await read();
  const before = snapshot(data, clock.now());
  const last = data.histories[scope].versions.at(-1);
  const isNew = !last || !hasSameTraits(last.traits, before.traits);
  const isConfident = before.confidence >= MIN_CONFIDENCE;
  const version = isConfident && (isNew || isForced) ? await reworded(services, before, signal) : before;

  const record = async (): Promise<DigestResult> => {
    // What was forgotten or reworded while the model wrote, or recorded by another window, must not be undone.
    const current = await read();
    const isOvertaken =
      !isSameIdentity(snapshot(current, clock.now()), before) ||
      current.histories[scope].versions.at(-1)?.number !== last?.number;
    if (isOvertaken) return 'overtaken';
    const isRecorded = isConfident && !isSameIdentity(last, version);
    const digested = {
      at: clock.now().toISOString(),
      observations: data.observations.filter(({ isSuggested }) => !isSuggested).map(({ id }) => id),
    };
    await knowledge.identity.histories[scope].update((history) => ({
      ...(isRecorded ? withVersion(history, version) : history),
      digested,
    }));
    return isRecorded ? 'recorded' : isConfident ? 'unchanged' : 'too-little-evidence';
  };
  return knowledge.commit(record, { isUnasked: !isForced, otherwise: () => 'overtaken' as const });
}

/** The version with the model's wording if that passes the check, and otherwise as it was. */
async function reworded(
  services: Uses<'expectedPrompt' | 'knowledge' | 'log' | 'ollamas'>,
  version: Omit<Version, 'number'>,
  signal: AbortSignal,
): Promise<Omit<Version, 'number'>> {
  const traits = version.traits.filter(({ mode }) => mode === 'general');
  if (version.author === 'user' || traits.every(isFreeText)) return version;
  try {
    const { guide, fault } = await askForGuide({ model: () => learningModel(services, signal), signal }, traits);
    if (!fault) return { ...version, guide: wordGuide(guide, traits).text, author: 'model' };
    services.log(`The model's guide was rejected: ${fault}.`);
  } catch (error) {
    if (!(error instanceof InvalidAnswer)) throw error;
    services.log(`The model's guide was rejected: ${messageOf(error)}`);
  }
  return version;
}
