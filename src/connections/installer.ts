import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { type Agent, AGENTS } from '../base/agents';
import { readText, writeText } from '../storage/files';
import { withLock } from '../storage/locks';
import { StoredFile } from '../storage/stored-file';
import { launcherName } from './commands';
import { Configuration, type Trace, traceSchema } from './configuration';
import { entriesOf, type Entry, type Files, filesOf, filesSchema } from './entries';
import { type Launch, launcherText, launchSchema } from './launcher';

const recordSchema = z.object({
  files: filesSchema,
  launch: launchSchema,
  /** The editor keeps the flags in step with its settings, unless they were given on a command line. */
  followsSettings: z.boolean(),
  traces: z.record(z.string(), traceSchema),
});
export type Installed = z.infer<typeof recordSchema>;

const fileSchema = z.object({ version: z.literal(1), agents: z.partialRecord(z.enum(AGENTS), recordSchema) });

/** Puts Sunwell into agents' configurations and takes it out. Its folder has the launchers, and outlives an update. */
export class Installer {
  readonly file: StoredFile<z.infer<typeof fileSchema>>;

  constructor(private readonly folder: string) {
    this.file = new StoredFile(join(folder, 'installed.json'), {
      schema: fileSchema,
      empty: { version: 1, agents: {} },
    });
  }

  launcherOf(agent: Agent): string {
    return join(this.folder, launcherName(agent));
  }

  async installed(agent: Agent): Promise<Installed | undefined> {
    return (await this.file.read()).agents[agent];
  }

  /** The agent's files as they would be, unsaved. Rejects if any of them could not be changed. */
  async plan(agent: Agent, files: Files): Promise<Configuration[]> {
    const traces = (await this.installed(agent))?.traces;
    const planned: Configuration[] = [];
    for (const [path, entries] of this.entriesByFile(agent, files)) {
      const file = await Configuration.read(path, traces?.[path]);
      for (const entry of entries) file.add(entry);
      await file.checkWritable();
      planned.push(file);
    }
    return planned;
  }

  /** Plans again, since an agent that is running rewrites its files all the time. */
  install(agent: Agent, home: string, launch: Launch, followsSettings: boolean): Promise<void> {
    return this.exclusively(async () => {
      const files = filesOf(agent, home);
      const earlier = await this.installed(agent);
      let planned = await this.plan(agent, files);
      const hasMoved = earlier && (earlier.files.hooks !== files.hooks || earlier.files.mcp !== files.mcp);
      if (hasMoved) planned = await this.takeOut(agent, home).then(() => this.plan(agent, files));
      const traces: Record<string, Trace> = hasMoved ? {} : { ...earlier?.traces };
      const record = (): Promise<void> => this.record(agent, { files, launch, followsSettings, traces: { ...traces } });
      await record();
      try {
        for (const file of planned) traces[file.path] = await file.save();
        await record();
      } catch (error) {
        // Half a connection is none.
        await record()
          .then(async () => void ((!earlier || hasMoved) && (await this.takeOut(agent, home))))
          .catch(() => undefined);
        throw error;
      }
    });
  }

  /** Gives the files that changed. `home` is where to look if the record is lost. */
  uninstall(agent: Agent, home: string): Promise<Configuration[]> {
    return this.exclusively(() => this.takeOut(agent, home));
  }

  /** Points a launcher at where Sunwell and its editor now are. No agent's file changes, so none asks for approval again. */
  repoint(agent: Agent, launch: Launch): Promise<void> {
    return this.exclusively(async () => {
      const installed = await this.installed(agent);
      if (!installed) return;
      const flags = installed.followsSettings ? launch.flags : installed.launch.flags;
      await this.record(agent, { ...installed, launch: { ...launch, flags } });
    });
  }

  /** One file that cannot be changed holds up no other, and the launcher goes in any case. */
  private async takeOut(agent: Agent, home: string): Promise<Configuration[]> {
    const installed = await this.installed(agent).catch(() => undefined);
    const changed: Configuration[] = [];
    const failures: unknown[] = [];
    for (const [path, entries] of this.entriesByFile(agent, installed?.files ?? filesOf(agent, home)).reverse()) {
      try {
        const file = await Configuration.read(path, installed?.traces[path]);
        for (const entry of entries.toReversed()) file.remove(entry);
        await file.save();
        if (file.changes.length > 0) changed.push(file);
      } catch (error) {
        failures.push(error);
      }
    }
    await rm(this.launcherOf(agent), { force: true });
    if (failures.length > 0) throw failures[0];
    if (installed) await this.file.update((file) => ({ ...file, agents: { ...file.agents, [agent]: undefined } }));
    return changed;
  }

  private async record(agent: Agent, installed: Installed): Promise<void> {
    await this.file.update((file) =>
      JSON.stringify(file.agents[agent]) === JSON.stringify(recordSchema.parse(installed))
        ? file
        : { ...file, agents: { ...file.agents, [agent]: recordSchema.parse(installed) } },
    );
    const [path, text] = [this.launcherOf(agent), launcherText(agent, installed.launch)];
    if (text !== (await readText(path).catch(() => undefined))) await withLock(path, () => writeText(path, text));
  }

  private entriesByFile(agent: Agent, files: Files): [string, Entry[]][] {
    const entries = entriesOf(agent, files, this.launcherOf(agent));
    const paths = new Set(entries.map(({ file }) => file));
    return [...paths].map((path) => [path, entries.filter(({ file }) => file === path)]);
  }

  private exclusively<T>(work: () => Promise<T>): Promise<T> {
    return withLock(join(this.folder, 'installing'), work);
  }

  /** Without it there is nothing to repoint or to take out, and no folder need be made for a lock. */
  get isInUse(): boolean {
    return existsSync(this.folder);
  }
}
