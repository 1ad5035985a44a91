import type { Scope } from '../base/vocabulary';
import { assess, exemplarOf, isNearDuplicate, prune, sharedCopy } from '../character/admission';
import { attested, signed, type Witness } from '../character/attestation';
import type { Exemplar } from '../character/exemplar';
import { type CheckedExemplar, checkPersona } from '../character/verification';
import type { Uses } from '../knowledge/services';
import { changePersona, enrol, personaInForce, type PersonaInForce } from './persona-in-force';
import { isScorable, utteranceAt } from './scorable';

/** Adds to a library and prunes it. What is set aside takes no place, and stays until the user removes it. */
export async function addExemplars(
  { knowledge: { persona }, device, clock }: Uses<'clock' | 'device' | 'knowledge'>,
  scope: Scope,
  added: readonly Exemplar[],
  action?: 'admit' | 'import',
): Promise<void> {
  const now = clock.now();
  if (action)
    await persona.record(
      added.map(({ exemplar_id }) => ({ action, subject: exemplar_id })),
      now,
    );
  const stored = (await checkPersona(persona, device)).exemplars.filter((one) => one.scope === scope);
  const having = (...statuses: CheckedExemplar['status'][]): Exemplar[] =>
    stored.filter(({ status }) => statuses.includes(status)).map(({ exemplar }) => exemplar);
  const [aside, others] = [
    having('altered', 'other-key', 'former-name'),
    [...having('signed', 'candidate', 'imported'), ...added],
  ];
  // Nor does what nobody has vouched for push out what is signed.
  const kept = [true, false].flatMap((isSigned) =>
    prune(
      others.filter(({ witnesses }) => witnesses.length > 0 === isSigned),
      now,
    ),
  );
  const pruned = others.filter((exemplar) => !kept.includes(exemplar));
  await persona.record(
    pruned.map(({ exemplar_id }) => ({ action: 'prune', subject: exemplar_id })),
    now,
  );
  await persona.change(scope, () => [...kept, ...aside], now);
}

/** Signs each candidate that its chat's log bears out word for word and score for score. Whether there were any. */
export async function signCandidates(services: Uses<'clock' | 'device' | 'knowledge' | 'souls'>): Promise<boolean> {
  const { device } = services;
  if (!device || (await borneOut(services, await personaInForce(services))).length === 0) return false;
  const witness = await device.signer();
  await changePersona(services, async (persona) => signExemplars(services, await borneOut(services, persona), witness));
  return true;
}

async function borneOut({ knowledge }: Uses<'knowledge'>, persona: PersonaInForce): Promise<CheckedExemplar[]> {
  const { entity, soul, suspension } = persona;
  if (!entity || suspension) return [];
  const found: CheckedExemplar[] = [];
  for (const checked of persona.exemplars.filter(
    ({ status, scope }) => status === 'candidate' && scope === 'workspace',
  )) {
    const { session_id, turn_id } = checked.exemplar;
    const session = await knowledge.sessions.read(session_id).catch(() => undefined);
    const turn = session?.turns.find(({ id }) => id === turn_id);
    if (!session || !turn || !isScorable(turn)) continue;
    const index = session.turns.indexOf(turn);
    const utterance = utteranceAt(session, index);
    const origin = { session: session_id, turn: turn_id, index, at: turn.at };
    // The command line has settings of its own.
    const isSame = (['natural', 'explicit'] as const).some((expression) => {
      const again = exemplarOf(utterance.text, assess(utterance, soul, expression), origin, entity);
      return again && attested(again) === attested(checked.exemplar);
    });
    if (isSame) found.push(checked);
  }
  return found;
}

/** Signs exemplars, and gives the global library what it may have of them. For use within `changePersona`. */
export async function signExemplars(
  services: Uses<'clock' | 'device' | 'knowledge'>,
  chosen: readonly CheckedExemplar[],
  witness: Witness,
): Promise<void> {
  const { persona } = services.knowledge;
  const now = services.clock.now();
  if (chosen.length === 0) return;
  await enrol(services, witness);
  await persona.record(
    chosen.map(({ exemplar }) => ({ action: 'sign', subject: exemplar.exemplar_id })),
    now,
  );
  const of = (scope: Scope): Exemplar[] => chosen.filter((one) => one.scope === scope).map(({ exemplar }) => exemplar);
  const signIn = (scope: Scope): Promise<void> => {
    const contents = new Set(of(scope).map(attested));
    return persona.change(
      scope,
      (all) => all.map((one) => (contents.has(attested(one)) ? signed(one, witness) : one)),
      now,
    );
  };
  await signIn('workspace');
  await signIn('global');

  const shared = [...(await persona.exemplars('global'))];
  const known = shared.length;
  for (const copy of of('workspace').flatMap((exemplar) => sharedCopy(exemplar) ?? [])) {
    const isKnown = shared.some(({ exemplar_id }) => exemplar_id === copy.exemplar_id) || isNearDuplicate(copy, shared);
    if (!isKnown) shared.push(signed(copy, witness));
  }
  await addExemplars(services, 'workspace', []);
  await addExemplars(services, 'global', shared.slice(known));
}
