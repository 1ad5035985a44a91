import { isAbsolute } from 'node:path';
import { stampOf } from '../storage/files';
import { Isolation } from './isolation';
import { encloses, foldersListedIn, isMultiRoot, locate, type Location } from './location';

/** An entry of the register. Its `key` may be a subfolder, a link, a worktree or a window of the project at `root`. */
export interface Entry extends Location {
  key: string;
  /** Where its data is. */
  folder: string;
}

/** One of the projects that a window has open, and the entries that bear on it. */
export interface OpenProject extends Location {
  own: Entry[];
  /** Of other clones of its repository, unless the user keeps them apart. */
  clones: Entry[];
  /** Of the projects that it lies within. */
  enclosing: Entry[];
}

export interface Registered {
  /** The data folder of each key. */
  folders: Record<string, string>;
  /** What each repository was a clone of when it was last open, for when it has been moved or deleted. */
  origins: Record<string, string[]>;
  apart: readonly (readonly [string, string])[];
}

/**
 * Relates a window's folders to all that is registered. `window` is its own key, and `places` are its folders. Gives at
 * least one project.
 */
export async function mapProjects(
  registered: Registered,
  window: string,
  places: readonly string[],
): Promise<OpenProject[]> {
  const entries = await Promise.all(
    Object.entries(registered.folders).map(async ([key, folder]) => ({
      ...(await locateKey(key, registered)),
      key,
      folder,
    })),
  );
  const projectsAt = (keys: readonly string[]): Promise<OpenProject[]> =>
    Promise.all(keys.map(async (key) => relate(await locateKey(key, registered), entries, registered)));
  const listed = await Promise.all(
    (places.length > 0 ? places : [window]).map(async (key) => {
      const folders = isMultiRoot(key) ? await foldersListedIn(key) : [];
      return folders.length > 0 ? folders : [key];
    }),
  );
  const open = listed.flat();
  // What was kept for a window of several folders belongs to the project that such a window now stands for.
  for (const entry of entries.filter(({ key }) => isMultiRoot(key))) {
    const isShared = entries.some((other) => other !== entry && other.folder === entry.folder);
    if (isShared && !isAbsolute(entry.key)) continue;
    const chosen = await leading(await projectsAt(entry.key === window ? open : await foldersListedIn(entry.key)));
    if (chosen) Object.assign(entry, { root: chosen.root, origins: chosen.origins });
  }
  return projectsAt(open);
}

/** A window stands for its first isolated project, so that nothing passes into or out of that, or else for its first. */
export async function leading(projects: readonly OpenProject[]): Promise<OpenProject | undefined> {
  if (projects.length > 1) for (const project of projects) if (await mustBeIsolated(project)) return project;
  return projects[0];
}

/** If any of its paths is; and until the user has set its own switch, if a clone or a project around it is. */
export async function mustBeIsolated({ own, clones, enclosing }: OpenProject): Promise<boolean> {
  if (await firstIsolated(own)) return true;
  if (!(await firstIsolated([...clones, ...enclosing]))) return false;
  const switches = await Promise.all(own.map(({ folder }) => stampOf(new Isolation(folder).file.path)));
  return !switches.some(Boolean);
}

export async function firstIsolated(entries: readonly Entry[]): Promise<Entry | undefined> {
  for (const entry of entries) if (await new Isolation(entry.folder).read()) return entry;
  return undefined;
}

async function locateKey(key: string, { origins }: Registered): Promise<Location> {
  if (isMultiRoot(key)) return { root: key, origins: [], isMissing: true };
  const location = await locate(key);
  const recorded = location.isMissing ? origins[key] : undefined;
  return recorded ? { root: key, origins: recorded, isMissing: true } : location;
}

async function relate(project: Location, entries: readonly Entry[], { apart }: Registered): Promise<OpenProject> {
  const own = entries.filter(({ root }) => root === project.root);
  const others = entries.filter(({ folder }) => !own.some((entry) => entry.folder === folder));
  const isAround = await Promise.all(others.map((other) => encloses(other, project)));
  return {
    ...project,
    own,
    clones: others.filter(
      ({ root, origins }) =>
        origins.some((origin) => project.origins.includes(origin)) &&
        !apart.some((pair) => pair.includes(root) && pair.includes(project.root)),
    ),
    enclosing: others.filter((_, index) => isAround[index]),
  };
}
