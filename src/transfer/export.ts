import { z } from 'zod';
import { LIMITS } from '../base/limits';
import { scopeSchema } from '../base/vocabulary';
import { DEFAULT_SOUL_TEXT } from '../character/soul';
import type { Uses } from '../knowledge/services';
import { identityFileSchema } from '../style/identity-file';
import { historySchema } from '../style/versions';
import { importedIds } from './import-queue';
import { listSchemas, listsOf } from './lists';
import { exportPersona, personaExportSchema } from './persona-transfer';
import { inProject, isEmptyProject, projectSchema, readProject } from './project-data';

/** The global data and the open project's come first, as one. Every other project follows in `projects`. */
export const exportSchema = z.object({
  format: z.literal('sunwell-export'),
  version: z.literal(1),
  exportedAt: z.iso.datetime(),
  /** The path or URI of the project that was open. */
  project: z.string().optional(),
  ...listSchemas({ scope: scopeSchema }),
  identity: identityFileSchema,
  histories: z.object({ global: historySchema, workspace: historySchema }),
  persona: personaExportSchema.optional(),
  sessions: projectSchema.shape.sessions,
  waiting: projectSchema.shape.waiting,
  archived: projectSchema.shape.archived,
  dismissedHabits: projectSchema.shape.dismissedHabits,
  isolated: projectSchema.shape.isolated,
  /** The ids of all turns that were ever imported. */
  imported: z.array(z.string()).default([]),
  /** SOUL.md, if the user has edited it. */
  soul: z
    .string()
    .refine((text) => Buffer.byteLength(text) <= LIMITS.soulBytes, `it is larger than ${LIMITS.soulBytes / 1024} KB`)
    .optional(),
  projects: z.array(projectSchema.extend({ project: z.string().min(1) })).default([]),
});
export type Export = z.infer<typeof exportSchema>;

/** All that is kept about the user, in every project. Consents stay behind: they are for one machine. */
export async function exportAll(
  active: Uses<'clock' | 'knowledge' | 'name' | 'souls' | 'workspaces'>,
): Promise<string> {
  const services = inProject(active, await active.workspaces.current());
  const { knowledge, clock, workspaces } = services;
  const { own, histories } = await knowledge.identity.read();
  const { sessions, waiting, archived, dismissedHabits, isolated } = await readProject(services);
  const soul = await services.souls.ownText();
  const projects: Export['projects'] = [];
  for (const { key, folder } of await workspaces.others()) {
    const data = await readProject(inProject(services, folder));
    if (!isEmptyProject(data)) projects.push({ project: key, ...data });
  }
  const everything: Export = {
    format: 'sunwell-export',
    version: 1,
    exportedAt: clock.now().toISOString(),
    project: workspaces.key,
    ...(await listsOf(knowledge)),
    identity: own,
    histories,
    persona: await exportPersona(services),
    sessions,
    waiting,
    archived,
    dismissedHabits,
    isolated,
    imported: [...(await importedIds(knowledge))],
    soul: soul === DEFAULT_SOUL_TEXT ? undefined : soul,
    projects,
  };
  return JSON.stringify(everything, undefined, 2);
}
