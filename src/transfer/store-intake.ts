import type { TurnRecord } from '../archive/session';
import { oldestFirst } from '../base/time';
import { forget } from '../knowledge/forgetting';
import type { Knowledge } from '../knowledge/knowledge';
import { taughtIn } from '../knowledge/mentions';
import type { Uses } from '../knowledge/services';
import { takeBackTurn } from '../knowledge/taking-back';
import type { Basis } from '../knowledge/terms';
import { Isolation } from '../project/isolation';
import { listFolder } from '../storage/files';
import type { Intake } from './history-intake';
import { addToLedger, addToLogs } from './import-queue';

export type Storing = Uses<'clock' | 'everywhere' | 'knowledge' | 'knowledgeIn' | 'settings' | 'workspaces'>;

/** What is taken back was said just before, so it is in one of the last logs. */
const LOGS_SEARCHED = 3;

/**
 * Writes each project's turns, and then whatever `alongside` does. Gives the projects that gained some, or nothing if
 * something was forgotten or erased since the basis: all must then be read again.
 */
export async function storeIntake(
  services: Storing,
  { turns, gone, takenBack, ids }: Pick<Intake, 'turns' | 'gone' | 'takenBack' | 'ids'>,
  basis: Basis,
  alongside: () => Promise<void> = () => Promise.resolve(),
): Promise<Knowledge[] | undefined> {
  const roots = [...turns].flatMap(([root, { length }]) => (length > 0 ? root : []));
  const folders = await services.workspaces.foldersAt([...new Set([...roots, ...takenBack.map(({ root }) => root)])]);
  await isolateStrangers(
    services,
    [...gone].flatMap((root) => folders.get(root) ?? []),
  );
  const projects = new Map<Knowledge, TurnRecord[]>();
  // Linked projects share a folder.
  for (const folder of new Set(folders.values())) {
    const own = roots.flatMap((root) => (folders.get(root) === folder && turns.get(root)) || []);
    projects.set(await services.knowledgeIn(folder), own.sort(oldestFirst));
  }
  const write = async (): Promise<boolean> => {
    for (const [knowledge, own] of projects) await addToLogs(knowledge, own);
    await addToLedger(services.knowledge, ids);
    await alongside();
    return true;
  };
  if (!(await services.knowledge.commit(write, { basis, otherwise: () => false }))) return undefined;
  for (const { root, id, isErased } of takenBack) {
    const knowledge = await services.knowledgeIn(folders.get(root) ?? '');
    if (isErased) await forget(services, async () => ({ turns: [id], memories: await taughtIn(knowledge, id) }));
    else await takeBack(services, knowledge, id);
  }
  return [...projects.keys()];
}

/**
 * A folder that is gone, and of which nothing is known, may have been a worktree of a project that is isolated or left
 * out. If there is such a project, what was said in that folder stays there.
 */
async function isolateStrangers({ knowledge, workspaces }: Storing, folders: readonly string[]): Promise<void> {
  if (folders.length === 0) return;
  const [open, ...others] = await workspaces.all();
  const leavesOut = Object.values(await knowledge.connections.read()).some(({ leftOut }) => leftOut.length > 0);
  const isolations = await Promise.all([open ?? [], ...others].flat().map((folder) => new Isolation(folder).read()));
  if (!leavesOut && !isolations.includes(true)) return;
  for (const folder of folders)
    if (folder !== open && (await listFolder(folder)).length === 0) await new Isolation(folder).set(true);
}

async function takeBack(services: Storing, knowledge: Knowledge, turn: string): Promise<void> {
  const newest = (await knowledge.sessions.files()).sort((a, b) => b.modifiedMs - a.modifiedMs);
  const imports = new Set(await knowledge.sessions.imports());
  for (const { id: log } of newest.filter(({ id }) => imports.has(id)).slice(0, LOGS_SEARCHED)) {
    const { turns } = await knowledge.sessions.read(log);
    if (turns.some(({ id }) => id === turn)) await takeBackTurn({ ...services, knowledge }, log, turn);
  }
}
