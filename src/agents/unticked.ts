import { join } from 'node:path';
import { z } from 'zod';
import { StoredFile } from '../storage/stored-file';

/** The ids of the facts that the user kept out at the last write, by the instruction file's name and subfolder. */
const schema = z.object({ version: z.literal(1), files: z.record(z.string(), z.array(z.string())) });

/** `folder` is that of the project's data. */
export function openUnticked(folder: string): StoredFile<z.infer<typeof schema>> {
  return new StoredFile(join(folder, 'unticked.json'), { schema, empty: { version: 1, files: {} } });
}
