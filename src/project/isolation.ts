import { join } from 'node:path';
import { z } from 'zod';
import { isolatedFolders, Knowledge } from '../knowledge/knowledge';
import { stampOf } from '../storage/files';
import { StoredFile } from '../storage/stored-file';

const isolationSchema = z.object({ version: z.literal(1), isIsolated: z.boolean() });

/** Whether a workspace is isolated, for all users. It is among the workspace's data, which no repository can write. */
export class Isolation {
  readonly file: StoredFile<z.infer<typeof isolationSchema>>;

  constructor(workspaceData: string) {
    this.file = new StoredFile(join(workspaceData, 'isolation.json'), {
      schema: isolationSchema,
      empty: { version: 1, isIsolated: false },
    });
  }

  /** A file that cannot be read means isolated. */
  read(): Promise<boolean> {
    return this.file.read().then(
      ({ isIsolated }) => isIsolated,
      () => true,
    );
  }

  async set(isIsolated: boolean): Promise<void> {
    await this.file.update((file) => ({ ...file, isIsolated }));
  }
}

/**
 * What a workspace does not see: the global scope while it is isolated, and afterwards what stood in for that. The
 * stand-in also takes the place of the workspace's folder, so that no chat log comes twice.
 */
export async function hiddenFrom({ folders, isIsolated }: Knowledge): Promise<Knowledge[]> {
  const standIn = isolatedFolders(folders).global;
  if (isIsolated) return [new Knowledge({ global: folders.global, workspace: standIn })];
  return (await stampOf(standIn)) ? [new Knowledge({ global: standIn, workspace: standIn })] : [];
}
