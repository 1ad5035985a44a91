import { join } from 'node:path';
import { z } from 'zod';
import { version } from '../../package.json';
import { type Agent, AGENTS } from '../base/agents';
import { derivedId } from '../base/ids';
import { remove } from '../storage/files';
import { StoredFile } from '../storage/stored-file';
import { flawKindSchema } from './status';
import { cursorSchema } from './transcript';

const bookmarkSchema = z.object({
  /** Of the file when it had been read to its end. */
  stamp: z.string(),
  cursor: cursorSchema.optional(),
  /** The last message that was kept, unless one that stayed out came after it. */
  last: z.string().optional(),
  hasSecrets: z.boolean().optional(),
  /** The count of forgettings by then. */
  forgettings: z.int().optional(),
  flaws: z.array(flawKindSchema).optional(),
});
export type Bookmark = z.infer<typeof bookmarkSchema>;

const fileSchema = z.object({
  version: z.literal(1),
  agents: z.partialRecord(z.enum(AGENTS), z.object({ terms: z.string(), files: z.record(z.string(), bookmarkSchema) })),
});

/** Where the reading of each file stands. They only save work: the ledger of imports is what keeps anything from coming twice. */
export class Bookmarks {
  private readonly file: StoredFile<z.infer<typeof fileSchema>>;

  constructor(folder: string) {
    const empty = { version: 1 as const, agents: {} };
    this.file = new StoredFile(join(folder, 'history-bookmarks.json'), { schema: fileSchema, empty });
  }

  /** None after an update of Sunwell, whose readers may know more, or once other projects are left out. */
  async read(agent: Agent, leftOut: readonly string[]): Promise<Map<string, Bookmark>> {
    const file = await this.file.read().catch(() => remove(this.file.path));
    const kept = file?.agents[agent];
    return new Map(kept?.terms === termsOf(leftOut) ? Object.entries(kept.files) : []);
  }

  async write(agent: Agent, leftOut: readonly string[], bookmarks: ReadonlyMap<string, Bookmark>): Promise<void> {
    const kept = { terms: termsOf(leftOut), files: Object.fromEntries(bookmarks) };
    await this.file.update((file) => ({ ...file, agents: { ...file.agents, [agent]: kept } }));
  }
}

function termsOf(leftOut: readonly string[]): string {
  return derivedId(version, ...leftOut.toSorted());
}
