import { isLeftOut } from '../connections/left-out';
import { foldersListedIn, isMultiRoot, keyOf, locate, type Location } from '../project/location';
import { contains } from '../project/project';

/** Tells which project a chat belongs to. It looks at each folder once. */
export class Places {
  private readonly locations = new Map<string, Promise<Location>>();
  private readonly verdicts = new Map<string, boolean>();

  /** `leftOut` has the roots of the projects that are not to be read. */
  constructor(readonly leftOut: readonly string[] = []) {}

  /** An agent may change into another repository in the middle of a chat. A plain subfolder is no other project. */
  async projectOf(folder: string, workingFolder = folder): Promise<Location> {
    const [begun, now] = [await this.locate(folder), await this.locate(workingFolder)];
    return now.origins.length > 0 || !contains(folder, workingFolder) ? now : begun;
  }

  /** Also a worktree, a subfolder or a submodule of a project that is left out, and a window that has one open. */
  async isLeftOut(folder: string): Promise<boolean> {
    if (this.leftOut.length === 0) return false;
    const verdict = this.verdicts.get(folder) ?? (await this.judge(folder));
    this.verdicts.set(folder, verdict);
    return verdict;
  }

  private async judge(folder: string): Promise<boolean> {
    const { root } = await this.locate(folder);
    const opened = [folder, ...(isMultiRoot(root) ? await foldersListedIn(root) : [])];
    const roots = await Promise.all(opened.map(async (place) => (await this.locate(place)).root));
    return [...opened, ...roots].some((place) => isLeftOut({ leftOut: [...this.leftOut] }, place));
  }

  private locate(folder: string): Promise<Location> {
    const location = this.locations.get(folder) ?? locationOf(folder);
    this.locations.set(folder, location);
    return location;
  }
}

async function locationOf(folder: string): Promise<Location> {
  try {
    const key = keyOf(folder);
    return isMultiRoot(key) ? { root: key, origins: [], isMissing: false } : await locate(key);
  } catch {
    // A URI that names no path on this system.
    return { root: folder, origins: [], isMissing: true };
  }
}
