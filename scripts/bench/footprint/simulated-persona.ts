import { randomUUID } from 'node:crypto';
import { LIMITS } from '../../../src/base/limits';
import { type Assessment, exemplarId, exemplarOf } from '../../../src/character/admission';
import { Device, signed } from '../../../src/character/attestation';
import type { AuditEvent } from '../../../src/character/audit';
import type { PersonaStore } from '../../../src/character/persona-store';
import { fileSecrets } from './file-secrets';
import type { SimulatedChat } from './simulated-chats';

const D9 = 0.8;

/** As if every reply had been scored, and the first of each chat had become an exemplar and pushed out the oldest. */
export async function writePersona(persona: PersonaStore, storage: string, chats: SimulatedChat[]): Promise<void> {
  const now = new Date();
  const witness = await new Device(fileSecrets(storage), storage).signer();
  const witnesses = { [witness.lct]: witness.publicKey };
  const entity = await persona.name(
    { lct: `lct:web4:root:${randomUUID()}`, name: 'Sunwell', witnesses, answered: [] },
    now,
  );
  await persona.changeChats(() =>
    chats.map(({ id, turns }) => ({
      session: id,
      workspace: persona.workspace,
      at: turns.at(-1)?.at ?? '',
      replies: turns.map(({ turn, at }) => ({ turn, at, d9: D9, selfReference: 'integrated' as const })),
    })),
  );

  const admitted = chats.flatMap(({ turns }) => turns.slice(0, 1));
  const events = admitted.flatMap(({ turn }, index): AuditEvent[] => {
    const [subject, oldest] = [exemplarId(turn), admitted[index - LIMITS.exemplars]];
    const pruning = oldest ? [{ action: 'prune', subject: exemplarId(oldest.turn) } as const] : [];
    return [{ action: 'admit', subject }, { action: 'sign', subject }, ...pruning];
  });
  await persona.record(events, now);
  const library = admitted.slice(-LIMITS.exemplars).flatMap(({ reply, session, turn, at }) => {
    const selfReference = { snippet: reply.slice(0, 90), type: 'integrated' } as const;
    const assessment = { d9: D9, d5: D9, semanticDepth: D9, selfReference } as Assessment;
    const exemplar = exemplarOf(reply, assessment, { session, turn, index: 0, at }, entity);
    return exemplar ? signed(exemplar, witness) : [];
  });
  await persona.change('workspace', () => library, now);
}
