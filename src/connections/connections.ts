import { join } from 'node:path';
import { z } from 'zod';
import { type Agent, AGENTS } from '../base/agents';
import { StoredFile } from '../storage/stored-file';

const connectionSchema = z.object({
  at: z.iso.datetime(),
  /** The agent's own folder, as it was when the user said yes. The editor may not have the terminal's variables. */
  home: z.string(),
  /** The roots of the projects that are not read, and in which the agent is given nothing. */
  leftOut: z.array(z.string()),
  getsPersonalFacts: z.boolean(),
});
export type Connection = z.infer<typeof connectionSchema>;

const fileSchema = z.object({ version: z.literal(1), agents: z.partialRecord(z.enum(AGENTS), connectionSchema) });
type ConnectionsFile = z.infer<typeof fileSchema>;

/** One person's yes to each agent: that its history is read, and that it is given what they have taught. */
export class Connections {
  readonly file: StoredFile<ConnectionsFile>;

  constructor(folder: string) {
    const empty: ConnectionsFile = { version: 1, agents: {} };
    this.file = new StoredFile(join(folder, 'connections.json'), { schema: fileSchema, empty });
  }

  async read(): Promise<ConnectionsFile['agents']> {
    return (await this.file.read()).agents;
  }

  /** With no connection, it takes the yes back. */
  async set(agent: Agent, connection: Connection | undefined): Promise<void> {
    await this.file.update((file) => ({ ...file, agents: { ...file.agents, [agent]: connection } }));
  }
}
