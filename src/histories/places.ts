import { encloses, foldersListedIn, isMultiRoot, keyOf, locate, type Location } from '../project/location';
import { contains } from '../project/project';

/** Tells which project a chat belongs to. It looks at each folder once. */
export class Places {
  private readonly locations = new Map<string, Promise<Location>>();
  private readonly verdicts = new Map<string, boolean>();

  /** `leftOut` has the roots of the projects that are not to be read. */
  constructor(private readonly leftOut: readonly string[] = []) {}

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
    for (const place of [folder, ...(isMultiRoot(root) ? await foldersListedIn(root) : [])]) {
      const inner = await this.locate(place);
      for (const other of this.leftOut) {
        const outer = await this.locate(other);
        if (outer.root === inner.root || (await encloses(outer, inner))) return true;
      }
    }
    return false;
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
