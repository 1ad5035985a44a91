import type { Witness } from '../character/attestation';
import { flawOf } from '../character/audit';
import type { Entity } from '../character/exemplar';
import { DEFAULT_SOUL, type Soul } from '../character/soul';
import { type CheckedPersona, checkPersona } from '../character/verification';
import type { Uses } from '../knowledge/services';
import type { Terms } from '../knowledge/terms';

export interface PersonaInForce extends CheckedPersona {
  soul: Soul;
  name: string;
  /** Why the persona neither grounds replies nor learns from them just now. */
  suspension?: string;
}

export async function personaInForce({
  knowledge,
  souls,
  device,
}: Uses<'device' | 'knowledge' | 'souls'>): Promise<PersonaInForce> {
  const [checked, soul] = await Promise.all([checkPersona(knowledge.persona, device), souls.inForce()]);
  // A project's soul does not get to name the persona.
  const name = checked.entity?.name ?? ((await souls.own().catch(() => undefined)) ?? DEFAULT_SOUL).name;
  const suspension = !checked.isNameAudited
    ? `The name ${name} is not the one in the audit trail, so the persona rests until you confirm a name.`
    : soul.name !== name
      ? `The soul in use is called ${soul.name} and the persona ${name}, so the persona rests until the names agree.`
      : undefined;
  return { ...checked, soul, name, suspension };
}

/** Changes the persona under the commit lock, and then anchors the audit trail in this device's secrets. */
export async function changePersona<T>(
  services: Uses<'device' | 'knowledge' | 'souls'>,
  work: (persona: PersonaInForce) => Promise<T>,
  terms?: Terms<T>,
): Promise<T> {
  const { knowledge, device } = services;
  const result = await knowledge.commit(async () => work(await personaInForce(services)), terms);
  const { entity, trail } = await checkPersona(knowledge.persona, device);
  if (!device || !entity || Object.keys(entity.witnesses).length === 0) return result;
  const [anchor, head] = [await device.anchor(entity.lct), trail.entries.at(-1)?.hash];
  // Moving the anchor on would hide what was done to the trail.
  if (head && head !== anchor && !flawOf(trail, anchor)) await device.setAnchor(entity.lct, head);
  return result;
}

/** The entity, created if there is none yet. For use within `changePersona`. */
export async function entityOf(
  { knowledge, clock }: Uses<'clock' | 'knowledge'>,
  { entity, name }: PersonaInForce,
): Promise<Entity> {
  const lct = (): string => `lct:web4:root:${clock.newId()}`;
  return entity ?? knowledge.persona.name({ lct: lct(), name, witnesses: {}, answered: [] }, clock.now());
}

/** Puts a device's public key on record, by which the command line and an import check its signatures. */
export function enrol({ knowledge }: Uses<'knowledge'>, { lct, publicKey }: Witness): Promise<void> {
  return knowledge.persona.changeEntity(({ witnesses }) => ({ witnesses: { ...witnesses, [lct]: publicKey } }));
}
