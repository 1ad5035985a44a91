import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { derivedId } from '../base/ids';
import { StoredFile } from '../storage/stored-file';
import type { Ports } from './api';

const registerSchema = z.object({
  version: z.literal(1),
  /**
   * The folder of each workspace's data, by the workspace's full path or URI.
   * One within the storage is relative to it, so that the storage can be moved.
   */
  workspaces: z.record(z.string(), z.string()),
});

/** VS Code hands out another storage folder for each window on a project, so the first one seen is kept for good. */
export class Workspaces {
  private readonly register: StoredFile<z.infer<typeof registerSchema>>;
  private readonly storage: string;
  private readonly key: string;
  private readonly proposed: string;

  constructor({ storage, workspace }: Pick<Ports, 'storage' | 'workspace'>) {
    this.storage = storage;
    this.register = new StoredFile(join(storage, 'workspaces.json'), {
      schema: registerSchema,
      empty: { version: 1, workspaces: {} },
    });
    // Windows with no folder open share one workspace, so that what is said about a project there does not go global.
    this.key = workspace ? keyOf(workspace.uri) : 'no folder';
    this.proposed = workspace?.storage ?? `workspaces/${derivedId(this.key)}`;
  }

  async current(): Promise<string> {
    const known = (await this.register.read()).workspaces[this.key];
    if (known) return resolve(this.storage, known);
    const { workspaces } = await this.register.update((register) => ({
      ...register,
      workspaces: { [this.key]: this.proposed, ...register.workspaces },
    }));
    return resolve(this.storage, workspaces[this.key] ?? this.proposed);
  }

  async all(): Promise<string[]> {
    const current = await this.current();
    const folders = Object.values((await this.register.read()).workspaces);
    return [...new Set([current, ...folders.map((folder) => resolve(this.storage, folder))])];
  }
}

/** The editor and the command line spell the URI of one folder differently. */
function keyOf(uri: string): string {
  if (!uri.startsWith('file:///')) return uri;
  const path = fileURLToPath(uri).replace(/(?<=.)[\\/]$/, '');
  return process.platform === 'win32' ? path.toLowerCase() : path;
}
