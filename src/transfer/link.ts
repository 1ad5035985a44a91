import { basename, join } from 'node:path';
import type { SessionLogs } from '../archive/session-logs';
import { derivedId } from '../base/ids';
import { refusal } from '../base/problem';
import { type Installation, type Services, servicesOf, type Uses } from '../knowledge/services';
import { userFolder } from '../knowledge/users';
import { isolatedFolders, Isolation } from '../project/isolation';
import { keyOf, locate } from '../project/location';
import { firstIsolated } from '../project/project-map';
import { NO_FOLDER, type Workspaces } from '../project/workspaces';
import { createIfMissing, listFolder, readText, remove } from '../storage/files';
import { withLock } from '../storage/locks';
import type { ScopeFolders } from '../storage/scoped-items';
import type { IdentityFile } from '../style/identity-file';
import { openOwnWords } from '../style/identity-store';
import { withModes } from '../style/modes';
import { exportPersona } from './persona-transfer';
import { chatsIn, inProject, isEmptyProject, mergeProject, type ProjectData, readProject } from './project-data';

export interface EarlierProject {
  /** Its path or URI. */
  project: string;
  facts: number;
  chats: number;
}

export interface LinkOffer {
  /** The path of another clone of the open repository. */
  project: string;
  /** The question, without how to answer it. */
  message: string;
}

/** Clones of the open repository come first, then those with its name. */
export async function earlierProjects(services: Uses<'knowledge' | 'name' | 'workspaces'>): Promise<EarlierProject[]> {
  const found: (EarlierProject & { rank: number })[] = [];
  const clones = await services.workspaces.clones();
  const name = basename(services.workspaces.key).toLowerCase();
  for (const { key, folder } of await services.workspaces.others()) {
    const data = await readProject(inProject(services, folder));
    const isClone = clones.some((clone) => clone.folder === folder);
    const rank = isClone ? 2 : Number(key.split(/[\\/]/).at(-1)?.toLowerCase() === name);
    if (!isEmptyProject(data)) found.push({ project: key, facts: data.facts.length, chats: chatsIn(data), rank });
  }
  return found.sort((a, b) => b.rank - a.rank).map(({ project, facts, chats }) => ({ project, facts, chats }));
}

/** Stands until the user links the clones or keeps them apart. */
export async function linkOffer(workspaces: Workspaces): Promise<LinkOffer | undefined> {
  const isIsolated = await new Isolation(await workspaces.current()).read();
  const clones = await workspaces.clones();
  const isolated = await firstIsolated(clones);
  const used = await Promise.all(clones.map(async ({ folder }) => (await listFolder(join(folder, 'users'))).length));
  const clone = isolated ?? clones.findLast((_, index) => used[index]);
  if (!clone) return undefined;
  const note = isolated && isIsolated ? ' That one is isolated, and so is this one until you send /isolate off.' : '';
  return {
    project: clone.root,
    message: `${clone.root} is a clone of the same repository, with a memory of its own.${note}`,
  };
}

/** Both projects share the other's folder from then on. `reopen` stops the work that still writes to the old one. */
export async function linkProject(services: Services, project: string, reopen: () => Promise<unknown>): Promise<void> {
  const { workspaces } = services;
  if (workspaces.key === NO_FOLDER) throw refusal('Open the folder that you want to link first.');
  const [others, clones] = [await workspaces.others(), await workspaces.clones()];
  const { root } = await locate(keyOf(project));
  const roots = await Promise.all(others.map(async ({ key }) => (await locate(key)).root));
  const target =
    others.find(({ key }) => key === keyOf(project)) ??
    clones.find((clone) => clone.root === root) ??
    others[roots.indexOf(root)];
  if (!target) throw refusal(`Sunwell has no separate memory of ${project}.`);
  await oneMergeAtATime(services, async () => merge(services, await workspaces.current(), target.folder));
  await reopen();
  await clearAbandoned(services);
}

/** Takes up what is stored under the open project's subfolders, links, worktrees and windows. */
export async function gatherProject(installation: Installation): Promise<void> {
  const { workspaces } = installation;
  if ((await workspaces.strays()).length > 0) {
    await oneMergeAtATime(installation, async () => {
      const failures: unknown[] = [];
      for (const { key } of await workspaces.strays()) {
        const [from, to] = [await workspaces.folderOf(key), await workspaces.current()];
        // One with a damaged file waits for its repair, and holds up no other.
        await merge(installation, from, to).then(
          () => workspaces.unregister(key),
          (error: unknown) => failures.push(error),
        );
      }
      await clearAbandoned(installation);
      if (failures.length > 0) throw failures[0];
    });
  }
  await clearAbandoned(installation);
}

function oneMergeAtATime({ storage }: Uses<'storage'>, work: () => Promise<void>): Promise<void> {
  return withLock(join(storage, 'merging'), work);
}

/** Moves what every user has. It copies before it switches, so that a crash loses nothing. */
async function merge(installation: Installation, from: string, to: string): Promise<void> {
  if (from === to) return;
  if (await new Isolation(from).read()) await new Isolation(to).set(true);
  for (const name of (await installation.users.file.read()).all) {
    const user = inProject(await servicesOf(installation, name), from);
    const [data, target] = [await readProject(user), inProject(user, to)];
    await carryOver(user.knowledge.folders, target.knowledge.folders);
    if (!isEmptyProject(data)) await mergeProject(target, data, await exportPersona(user));
    await completeChats(target.knowledge.sessions, data.sessions);
  }
  await installation.workspaces.redirect(from, to);
}

/** A chat may be there in part: after a crash, or because it went on while a folder was added to the window. */
async function completeChats(logs: SessionLogs, chats: ProjectData['sessions']): Promise<void> {
  for (const [id, records] of Object.entries(chats)) {
    const present = new Set((await logs.records(id)).map((record) => JSON.stringify(record)));
    const missing = records.filter((record) => !present.has(JSON.stringify(record)));
    if (missing.length > 0) await logs.append(id, ...missing);
  }
}

/** What an export does not hold: the approval of a soul, and all that was made while the project was isolated. */
async function carryOver(from: ScopeFolders, to: ScopeFolders): Promise<void> {
  const made = (await listFolder(isolatedFolders(from).global)).filter((name) => /\.(?:json|yaml)$/.test(name));
  for (const file of ['soul.json', ...made.map((name) => join('isolated', name))]) {
    const text = await readText(join(from.workspace, file));
    if (text !== undefined) await createIfMissing(join(to.workspace, file), text);
  }
  const theirs = await openOwnWords(isolatedFolders(from)).read();
  if (theirs.identity ?? theirs.context_overrides)
    await openOwnWords(isolatedFolders(to)).update((own) => withAllWordings(own, theirs));
}

/** Where both have worded the guide or a mode, `own` holds, and the other wording becomes a mode to pick or remove. */
function withAllWordings(own: IdentityFile, theirs: IdentityFile): IdentityFile {
  const joined = withModes({ ...theirs, identity: own.identity ?? theirs.identity }, own.context_overrides ?? {});
  const wordingsOf = ({ identity, context_overrides: modes }: IdentityFile): string[] =>
    [identity, ...Object.values(modes ?? {})].flatMap((part) => part?.prompt || []);
  const displaced = wordingsOf(theirs).filter((prompt) => !wordingsOf(joined).includes(prompt));
  return withModes(
    joined,
    Object.fromEntries(displaced.map((prompt) => [`merged ${derivedId(prompt).slice(0, 4)}`, { prompt }])),
  );
}

/** Forgetting would no longer reach these copies. */
function clearAbandoned({ workspaces, users }: Uses<'users' | 'workspaces'>): Promise<void> {
  return workspaces.clearAbandoned(async (folder) => {
    for (const name of (await users.file.read()).all) await remove(userFolder(folder, name));
  });
}
