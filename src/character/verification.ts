import type { Scope } from '../base/vocabulary';
import { type Device, isSignedBy } from './attestation';
import { naming, type Trail, trailOf } from './audit';
import type { Entity, Exemplar } from './exemplar';
import type { PersonaStore } from './persona-store';
import { hasName } from './wording';

/** Only a `signed` exemplar is ever in a prompt. */
export type Status = 'signed' | 'candidate' | 'imported' | 'other-key' | 'former-name' | 'altered';

export interface CheckedExemplar {
  exemplar: Exemplar;
  scope: Scope;
  status: Status;
}

/** The persona as it is on disk, with every exemplar verified. */
export interface CheckedPersona {
  entity?: Entity;
  trail: Trail;
  /** False when the entity's name or id is not the one that was last audited. */
  isNameAudited: boolean;
  /** The workspace's first. One that is in both libraries is here twice. */
  exemplars: CheckedExemplar[];
  statusOf(exemplar: Exemplar): Status;
}

export async function checkPersona(store: PersonaStore, device: Device | undefined): Promise<CheckedPersona> {
  const [entity, workspace, global] = await Promise.all([
    store.entity(),
    store.exemplars('workspace'),
    store.exemplars('global'),
  ]);
  // Last, because a change is audited before it is made.
  const trail = trailOf(await store.audit.read());
  const own = entity && Object.keys(entity.witnesses).length > 0 ? await device?.witness() : undefined;

  function statusOf(exemplar: Exemplar): Status {
    if (exemplar.entity_lct !== entity?.lct || trail.withdrawn.has(exemplar.exemplar_id)) return 'altered';
    if (exemplar.witnesses.length === 0) return exemplar.is_imported ? 'imported' : 'candidate';
    const isOwn = own !== undefined && exemplar.witnesses.includes(own.lct);
    if (isOwn ? !isSignedBy(exemplar, own.lct, own.publicKey) : !isWitnessed(exemplar, entity)) return 'altered';
    // Whoever can edit a library can add a key to the record, so a device believes only its own.
    if (device && !isOwn) return 'other-key';
    const isFormer = exemplar.identity_name !== entity.name && hasName(exemplar.text, exemplar.identity_name);
    return isFormer ? 'former-name' : 'signed';
  }

  const checked = (exemplars: readonly Exemplar[], scope: Scope): CheckedExemplar[] =>
    exemplars.map((exemplar) => ({ exemplar, scope, status: statusOf(exemplar) }));
  return {
    entity,
    trail,
    isNameAudited: !entity || trail.name === naming(entity).subject,
    exemplars: [...checked(workspace, 'workspace'), ...checked(global, 'global')],
    statusOf,
  };
}

/** Whether a device on the entity's record has signed it as it stands. */
export function isWitnessed(exemplar: Exemplar, { witnesses }: Entity): boolean {
  return Object.entries(witnesses).some(([lct, publicKey]) => isSignedBy(exemplar, lct, publicKey));
}

/** The signed exemplars, each once. */
export function usable({ exemplars }: CheckedPersona): Exemplar[] {
  const signed = exemplars.filter(({ status }) => status === 'signed').map(({ exemplar }) => exemplar);
  return signed.filter((one, index) => signed.findIndex((other) => other.exemplar_id === one.exemplar_id) === index);
}
