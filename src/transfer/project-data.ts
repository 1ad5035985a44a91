import { z } from 'zod';
import type { Person } from '../app/person';
import { recordSchema, turnSchema } from '../archive/session';
import type { Scope } from '../base/vocabulary';
import { factSchema } from '../facts/fact';
import { goalSchema } from '../goals/goal';
import { isolatedFolders, Knowledge } from '../knowledge/knowledge';
import { userFolder } from '../knowledge/users';
import { Isolation } from '../project/isolation';
import { stampOf } from '../storage/files';
import { identityFileSchema } from '../style/identity-file';
import { IdentityStore } from '../style/identity-store';
import { observationSchema } from '../style/observation';
import { type History, historySchema } from '../style/versions';
import { batchesOf, enqueue, waitingIn } from './import-queue';
import { exportPersona, importPersona, type PersonaExport, personaExportSchema } from './persona-transfer';

/** All that one user has in one project. */
export const projectSchema = z.object({
  facts: z.array(factSchema),
  observations: z.array(observationSchema),
  goals: z.array(goalSchema),
  history: historySchema,
  persona: personaExportSchema.pick({ exemplars: true, chats: true }).optional(),
  /** The chat logs by id, the last written first. */
  sessions: z.record(z.string().regex(/^[\w-]{1,100}$/), z.array(recordSchema).readonly()),
  /** Imported turns that are still to be learned. */
  waiting: z.array(turnSchema).default([]),
  /** Present if the project is isolated, with the guide and modes that were written there. */
  isolated: identityFileSchema.optional(),
});
export type ProjectData = z.infer<typeof projectSchema>;

export interface Added {
  facts: number;
  observations: number;
  chats: number;
  /** How many facts and wishes stayed out, because they were forgotten here. */
  forgotten: number;
  notes: string[];
}

/** The user as seen from a project's folder, with the true global scope even if that project is isolated. */
export function inProject(person: Person, folder: string): Person {
  const folders = { global: person.knowledge.folders.global, workspace: userFolder(folder, person.name) };
  return { ...person, knowledge: new Knowledge(folders), isolation: new Isolation(folder) };
}

/** The guide and the modes that hold while the project is isolated. */
function ownWhileIsolated({ folders }: Knowledge): IdentityStore['own'] {
  return new IdentityStore(isolatedFolders(folders)).own;
}

export async function readProject(person: Person): Promise<ProjectData> {
  const { knowledge } = person;
  const sessions: ProjectData['sessions'] = {};
  for (const id of await knowledge.sessions.list()) sessions[id] = await knowledge.sessions.records(id);
  const waiting: ProjectData['waiting'] = [];
  for (const log of await knowledge.sessions.imports())
    waiting.push(...(await waitingIn(knowledge, log)).map((turn) => turnSchema.parse({ ...turn, type: 'turn' })));
  const persona = await exportPersona(person);
  return {
    facts: inScope('workspace', await knowledge.facts.items.all()),
    observations: inScope('workspace', await knowledge.identity.observations.all()),
    goals: inScope('workspace', await knowledge.agenda.items.all()),
    history: await knowledge.identity.histories.workspace.read(),
    persona: persona && {
      exemplars: persona.exemplars.filter(({ scope }) => scope === 'workspace'),
      chats: persona.chats,
    },
    sessions,
    waiting,
    isolated: (await person.isolation.read()) ? await ownWhileIsolated(knowledge).read() : undefined,
  };
}

export function isEmptyProject(data: ProjectData): boolean {
  const { facts, observations, goals, sessions, waiting, persona, isolated } = data;
  if (isolated) return false;
  return [facts, observations, goals, Object.keys(sessions), waiting, persona?.exemplars ?? []].every(
    ({ length }) => length === 0,
  );
}

/** Adds what the project lacks, and overwrites nothing. `whose` is the persona that signed the exemplars. */
export async function mergeProject(
  person: Person,
  data: ProjectData,
  whose: PersonaExport | undefined,
): Promise<Added> {
  const { knowledge } = person;
  const { isolated } = data;
  // Before any chat arrives, whose pending turns could otherwise teach the global scope.
  if (isolated) {
    if (!(await stampOf(person.isolation.file.path))) await person.isolation.set(true);
    await ownWhileIsolated(knowledge).update((own) =>
      (own.identity ?? own.context_overrides) || !(isolated.identity ?? isolated.context_overrides) ? own : isolated,
    );
  }
  const added = await mergeScope(knowledge, 'workspace', data);
  // Before the logs, whose replies would otherwise be scored and signed anew.
  const notes = whose && data.persona ? await importPersona(person, { ...whose, ...data.persona }) : [];
  const known = new Set(await knowledge.sessions.list());
  const chats = Object.entries(data.sessions).filter(([id]) => !known.has(id));
  for (const [id, records] of chats.toReversed()) await knowledge.sessions.append(id, ...records);
  await enqueue(knowledge, batchesOf(data.waiting), (turns) => Promise.resolve(turns));
  return { ...added, chats: chats.length, notes };
}

export async function mergeScope(
  { facts, identity, agenda }: Knowledge,
  scope: Scope,
  data: Pick<ProjectData, 'facts' | 'observations' | 'goals' | 'history'>,
): Promise<Added> {
  const newFacts = await facts.add(scope, data.facts);
  // A later export knows which of the facts from an earlier one have been replaced since.
  const replacedIds = new Set(newFacts.flatMap(({ replaces = [], isSuggested }) => (isSuggested ? [] : replaces)));
  const replaced = new Map(data.facts.filter(({ id }) => replacedIds.has(id)).map(({ id, retired }) => [id, retired]));
  await facts.items.change((fact) => {
    const retired = replaced.get(fact.id);
    return retired && !fact.retired && !fact.isPinned ? { ...fact, retired } : fact;
  });
  const newObservations = await identity.add(scope, data.observations);
  await agenda.add(scope, data.goals);
  await identity.histories[scope].update((own): History =>
    own.versions.length === 0 && data.history.versions.length > 0 ? data.history : own,
  );
  const present = new Set([...(await facts.items.all()), ...(await identity.observations.all())].map(({ id }) => id));
  const wishes = data.observations.filter(({ source }) => source === 'stated');
  const forgotten = [...data.facts, ...wishes].filter(({ id }) => !present.has(id)).length;
  return { facts: newFacts.length, observations: newObservations.length, chats: 0, forgotten, notes: [] };
}

/** As they are stored, where the file says the scope. */
export function inScope<Item extends { scope: Scope }>(wanted: Scope, items: readonly Item[]): Omit<Item, 'scope'>[] {
  return items.flatMap(({ scope, ...item }) => (scope === wanted ? [item] : []));
}
