import { z } from 'zod';
import { scopeSchema } from '../base/vocabulary';
import { identityFileSchema } from '../identity/identity-file';
import { observationSchema } from '../identity/observation';
import { historySchema } from '../identity/versions';
import { goalSchema } from '../memory/agenda';
import { factSchema } from '../memory/fact';
import { recordSchema } from '../memory/session';
import type { Person } from './person';
import { exportPersona, personaExportSchema } from './persona-transfer';

export const exportSchema = z.object({
  format: z.literal('sunwell-export'),
  version: z.literal(1),
  exportedAt: z.iso.datetime(),
  facts: z.array(factSchema.extend({ scope: scopeSchema })),
  observations: z.array(observationSchema.extend({ scope: scopeSchema })),
  goals: z.array(goalSchema.extend({ scope: scopeSchema })).default([]),
  identity: identityFileSchema,
  histories: z.object({ global: historySchema, workspace: historySchema }),
  persona: personaExportSchema.optional(),
  /** The chat logs of the workspace, by id. */
  sessions: z.record(z.string().regex(/^[\w-]{1,100}$/), z.array(recordSchema).readonly()),
});
export type Export = z.infer<typeof exportSchema>;

/** All that is kept about the user, globally and in this workspace. Consents stay behind: they are for one machine. */
export async function exportAll(person: Person): Promise<string> {
  const { knowledge, clock } = person;
  const { observations, own, histories } = await knowledge.identity.read();
  const sessions: Export['sessions'] = {};
  for (const id of await knowledge.sessions.list()) sessions[id] = await knowledge.sessions.records(id);
  const everything: Export = {
    format: 'sunwell-export',
    version: 1,
    exportedAt: clock.now().toISOString(),
    facts: [...(await knowledge.facts.items.all())],
    observations: [...observations],
    goals: [...(await knowledge.agenda.items.all())],
    identity: own,
    histories,
    persona: await exportPersona(person),
    sessions,
  };
  return JSON.stringify(everything, undefined, 2);
}
