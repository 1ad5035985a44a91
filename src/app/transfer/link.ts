import { basename } from 'node:path';
import { refusal } from '../../base/problem';
import { remove } from '../../storage/files';
import { openPerson, type Person } from '../person';
import { exportPersona } from '../persona-transfer';
import { userFolder } from '../users';
import { inProject, isEmptyProject, mergeProject, readProject } from './project-data';

export interface EarlierProject {
  /** Its path or URI. */
  project: string;
  facts: number;
  chats: number;
}

/** Those with the open folder's name come first. */
export async function earlierProjects(person: Person): Promise<EarlierProject[]> {
  const found: EarlierProject[] = [];
  for (const { key, folder } of await person.workspaces.others()) {
    const data = await readProject(inProject(person, folder));
    if (!isEmptyProject(data))
      found.push({ project: key, facts: data.facts.length, chats: Object.keys(data.sessions).length });
  }
  const name = basename(person.workspaces.key).toLowerCase();
  const isNamesake = ({ project }: EarlierProject): number =>
    Number(project.split(/[\\/]/).at(-1)?.toLowerCase() === name);
  return found.sort((a, b) => isNamesake(b) - isNamesake(a));
}

/**
 * Moves what every user has here into the other project's folder, which both paths share from then on. It copies before
 * it switches, so that a crash loses nothing. `reopen` stops the work that still writes to the old folder.
 */
export async function linkProject(person: Person, project: string, reopen: () => Promise<unknown>): Promise<void> {
  const { workspaces, users } = person;
  if (!person.hasWorkspace) throw refusal('Open the folder that you want to link first.');
  const target = (await workspaces.others()).find(
    ({ key }) => key === project.replace(/(?<=.)[\\/]$/, '') || key === project,
  );
  if (!target) throw refusal(`Sunwell has no separate memory of ${project}.`);
  const abandoned = await workspaces.current();
  const { all: names } = await users.file.read();
  if (await person.isolation.read()) await inProject(person, target.folder).isolation.set(true);
  for (const name of names) {
    const user = inProject(await openPerson(person, name), abandoned);
    try {
      const data = await readProject(user);
      if (!isEmptyProject(data)) await mergeProject(inProject(user, target.folder), data, await exportPersona(user));
    } finally {
      await user.close();
    }
  }
  await workspaces.linkTo(project);
  await reopen();
  // Forgetting would no longer reach these copies.
  for (const name of names) await remove(userFolder(abandoned, name));
}
