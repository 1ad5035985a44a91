import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { derivedId } from '../base/ids';
import { StoredFile } from '../storage/stored-file';

const registerSchema = z.object({
  version: z.literal(1),
  /**
   * The folder of each workspace's data, by the workspace's full path or URI.
   * One within the storage is relative to it, so that the storage can be moved.
   */
  workspaces: z.record(z.string(), z.string()),
});

export const NO_FOLDER = 'no folder';

/** VS Code hands out another storage folder for each window on a project, so the first one seen is kept for good. */
export class Workspaces {
  /** The open project's full path or URI. */
  readonly key: string;
  private readonly register: StoredFile<z.infer<typeof registerSchema>>;
  private readonly storage: string;
  private readonly proposed: string;

  constructor({ storage, workspace }: { storage: string; workspace?: { uri: string; storage?: string } }) {
    this.storage = storage;
    this.register = new StoredFile(join(storage, 'workspaces.json'), {
      schema: registerSchema,
      empty: { version: 1, workspaces: {} },
    });
    // Windows with no folder open share one workspace, so that what is said about a project there does not go global.
    this.key = workspace ? keyOf(workspace.uri) : NO_FOLDER;
    this.proposed = workspace?.storage ?? `workspaces/${derivedId(this.key)}`;
  }

  get path(): string {
    return this.register.path;
  }

  current(): Promise<string> {
    return this.folderOf(this.key);
  }

  /** Registers a project that is new. It finds the same folder when it is opened later. */
  async folderOf(key: string): Promise<string> {
    const known = (await this.register.read()).workspaces;
    const proposed = key === this.key ? this.proposed : `workspaces/${derivedId(key)}`;
    const { workspaces } = Object.hasOwn(known, key)
      ? { workspaces: known }
      : await this.register.update((register) => ({
          ...register,
          workspaces: { [key]: proposed, ...register.workspaces },
        }));
    return resolve(this.storage, workspaces[key] ?? proposed);
  }

  /** The other projects, the newest first. Those that are linked to one memory count once. */
  async others(): Promise<{ key: string; folder: string }[]> {
    const seen = new Set([await this.current()]);
    return Object.entries((await this.register.read()).workspaces)
      .map(([key, folder]) => ({ key, folder: resolve(this.storage, folder) }))
      .filter(({ folder }) => !seen.has(folder) && seen.add(folder));
  }

  /** From now on this project, and any that shared its folder, uses the folder of the project `key`. */
  async linkTo(key: string): Promise<void> {
    await this.register.update((register) => {
      const [from, to] = [register.workspaces[this.key], register.workspaces[key]];
      if (!to) return register;
      const entries = Object.entries(register.workspaces).map(
        ([one, folder]) => [one, folder === from ? to : folder] as const,
      );
      return { ...register, workspaces: { [this.key]: to, ...Object.fromEntries(entries) } };
    });
  }

  /** The folder of each project's data, this project's first. */
  async all(): Promise<string[]> {
    return [await this.current(), ...(await this.others()).map(({ folder }) => folder)];
  }
}

/** The editor and the command line spell the URI of one folder differently. */
function keyOf(uri: string): string {
  if (!uri.startsWith('file:///')) return uri;
  const path = fileURLToPath(uri).replace(/(?<=.)[\\/]$/, '');
  return process.platform === 'win32' ? path.toLowerCase() : path;
}
