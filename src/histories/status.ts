import { join } from 'node:path';
import { z } from 'zod';
import { type Agent, AGENT_TITLES, AGENTS } from '../base/agents';
import { count } from '../base/text';
import { StoredFile } from '../storage/stored-file';

/** What kept something out, and how to say so of a number of files. */
const FLAWS = {
  changed: (files: string, title: string) =>
    `${title}'s format seems to have changed: messages in ${files} could not be understood. An update of Sunwell reads them again.`,
  damaged: (files: string) => `Damaged lines were passed over in ${files}.`,
  tooLong: (files: string) => `Lines of over 32 MB were passed over in ${files}.`,
  unplaced: (files: string) => `${files} named no project, and stayed out.`,
  compressed: (files: string) => `${files} could not be read, being compressed.`,
  unreadable: (files: string) => `${files} could not be read.`,
};
export type FlawKind = keyof typeof FLAWS;
export const flawKindSchema = z.enum(Object.keys(FLAWS) as [FlawKind, ...FlawKind[]]);

const statusSchema = z.object({
  /** When the history was last found to have changed. */
  readAt: z.iso.datetime(),
  /** All that was ever taken from it. */
  chats: z.int(),
  messages: z.int(),
  /** Of the files that it has now. */
  flaws: z.array(z.object({ kind: flawKindSchema, message: z.string() })),
});
export type HistoryStatus = z.infer<typeof statusSchema>;
export type HistoryStatuses = Partial<Record<Agent, HistoryStatus>>;

const fileSchema = z.object({ version: z.literal(1), agents: z.partialRecord(z.enum(AGENTS), statusSchema) });

/** How the reading of each agent's history stands. `folder` is the user's global one. */
export function statusFile(folder: string): StoredFile<z.infer<typeof fileSchema>> {
  return new StoredFile(join(folder, 'histories.json'), { schema: fileSchema, empty: { version: 1, agents: {} } });
}

/** One sentence for each kind, with one of its files. */
export function describeFlaws(
  agent: Agent,
  flawed: readonly (readonly [string, readonly FlawKind[]])[],
): HistoryStatus['flaws'] {
  return flawKindSchema.options.flatMap((kind) => {
    const paths = flawed.filter(([, kinds]) => kinds.includes(kind)).map(([path]) => path);
    if (paths.length === 0) return [];
    const sentence = FLAWS[kind](count(paths.length, 'file'), AGENT_TITLES[agent]);
    return { kind, message: `${sentence} (${paths.length > 1 ? 'One is ' : ''}${paths.at(-1)})` };
  });
}
