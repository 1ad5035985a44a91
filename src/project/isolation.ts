import { join } from 'node:path';
import { z } from 'zod';
import type { ScopeFolders } from '../storage/scoped-items';
import { StoredFile } from '../storage/stored-file';

const isolationSchema = z.object({ version: z.literal(1), isIsolated: z.boolean() });

/** Whether a workspace is isolated, for all users. It is among the workspace's data, which no repository can write. */
export class Isolation {
  readonly file: StoredFile<z.infer<typeof isolationSchema>>;

  /** `isForced` is for a project that must be isolated, and whose switch nobody has set yet. */
  constructor(
    workspaceData: string,
    private readonly isForced = false,
  ) {
    this.file = new StoredFile(join(workspaceData, 'isolation.json'), {
      schema: isolationSchema,
      empty: { version: 1, isIsolated: false },
    });
  }

  /** A file that cannot be read means isolated. */
  read(): Promise<boolean> {
    return this.file.read().then(
      ({ isIsolated }) => isIsolated || this.isForced,
      () => true,
    );
  }

  async set(isIsolated: boolean): Promise<void> {
    await this.file.update((file) => ({ ...file, isIsolated }));
  }
}

/** While a workspace is isolated, a folder inside its own stands in for the global one. */
export function isolatedFolders({ workspace }: ScopeFolders): ScopeFolders {
  return { global: join(workspace, 'isolated'), workspace, isIsolated: true };
}
