import {
  type InstructionChoices,
  instructionChoices,
  type InstructionEdit,
  planInstructions,
} from '../agents/instructions';
import { type TeamChoice, teamChoices, teamExport } from '../agents/team-export';
import { type HistoryStatuses, statusFile } from '../histories/status';
import type { CommandResult } from '../protocol/events';
import { exportAll } from '../transfer/export';
import { discardImports } from '../transfer/import-queue';
import { type ImportLearning, learnImports } from '../transfer/learn-imports';
import { type EarlierProject, earlierProjects, type LinkOffer, linkOffer, linkProject } from '../transfer/link';
import type { ImportOptions, Preview, Watch } from '../transfer/plan';
import { readImport } from '../transfer/read-import';
import { markAsOwn, markBlockAsOwn } from '../transfer/sharing';
import { sync, type Synced, type SyncOptions } from '../transfer/sync';
import type { Access } from './access';

/** Carries what is known into Sunwell and out of it. */
export interface Transfer {
  /** Reads and checks the whole file, and stores nothing until the preview is accepted. */
  previewImport(path: string, watch?: Watch): Promise<ImportPreview>;
  /** Imports with no preview. Messages are only queued: `learnImports` learns from them. */
  importFile(path: string, options?: ImportOptions): Promise<CommandResult>;
  /** Learns from the imported messages that wait, until none does, something is in the way, or the signal aborts. */
  learnImports(options?: Watch & { yieldsToChats?: boolean }): Promise<ImportLearning>;
  /** Reads what is new in the connected agents' histories. Progress is in bytes. `learnImports` learns from it. */
  sync(options?: SyncOptions): Promise<Synced>;
  /** How the reading of each agent's history stands. An agent that has never been read is absent. */
  historyStatus(): Promise<HistoryStatuses>;
  /** Drops the imported messages that wait, and counts them. */
  discardImports(): Promise<number>;
  exportAll(): Promise<string>;
  /** The facts of this project that could go to a teammate, and those that cannot. */
  teamChoices(): Promise<TeamChoice[]>;
  /** Those facts as JSON, with nothing but their words. */
  exportForTeam(factIds: readonly string[]): Promise<string>;

  /** The other projects that have a memory, which a moved clone may take up. */
  earlierProjects(): Promise<EarlierProject[]>;
  /** Joins this project's memory with that of another. */
  linkProject(project: string): Promise<void>;
  /** Another clone of this repository, of which the user has not yet said whether to link it. */
  linkOffer(): Promise<LinkOffer | undefined>;
  /** Ends that offer. An isolated project stays so. */
  keepClonesApart(): Promise<void>;

  /** The facts that could go into an instruction file. `file` is a full path, or one within the first open folder. */
  instructionChoices(file: string): Promise<InstructionChoices>;
  /** Writes nothing until the edit is accepted. */
  planInstructions(file: string, factIds: readonly string[]): Promise<InstructionEdit>;
}

export interface ImportPreview extends Preview {
  accept(options?: ImportOptions): Promise<CommandResult>;
}

export function createTransfer(access: Access): Transfer {
  const { person, changing, closing } = access;
  const watching = ({ onProgress = () => undefined, signal = closing }: Watch = {}): Required<Watch> => ({
    onProgress,
    signal: AbortSignal.any([signal, closing]),
  });

  async function previewImport(path: string, watch?: Watch): Promise<ImportPreview> {
    const { carryOut, ...preview } = await readImport(await person(), path, watching(watch));
    return {
      ...preview,
      async accept(options) {
        const reports = await changing((active) => carryOut(active, { ...options, ...watching(options) }));
        return { lines: reports.map((text) => ({ style: 'text', text })) };
      },
    };
  }

  return {
    previewImport,
    importFile: async (path, options) => (await previewImport(path, options)).accept(options),
    async learnImports(options) {
      const active = await person();
      const learning = await learnImports(active, active.worker.learner, {
        ...options,
        ...watching(options),
        isCurrent: async () => (await person()).worker === active.worker,
        onNewFacts: () => (active.emit({ type: 'state' }), active.worker.wake()),
      });
      return learning.read > 0 ? changing(() => Promise.resolve(learning)) : learning;
    },
    async sync(options) {
      const active = await person();
      const synced = await sync(active, { ...options, ...watching(options) });
      if (synced.hasChanged) active.emit({ type: 'state' });
      return synced;
    },
    historyStatus: async () => (await statusFile((await person()).knowledge.folders.global).read()).agents,
    discardImports: () => changing(discardImports),
    exportAll: async () => exportAll(await person()),
    teamChoices: async () => teamChoices(await person()),
    async exportForTeam(factIds) {
      const active = await person();
      const exported = await teamExport(active, factIds);
      const { rules, decisions, facts } = exported;
      await markAsOwn(active, [...rules, ...decisions, ...facts]);
      return JSON.stringify(exported, undefined, 2);
    },
    earlierProjects: async () => earlierProjects(await person()),
    linkProject: (project) => changing((active) => linkProject(active, project, person)),
    linkOffer: async () => linkOffer((await person()).workspaces),
    keepClonesApart: () => changing(({ workspaces }) => workspaces.keepClonesApart()),
    instructionChoices: async (file) => instructionChoices(await person(), file),
    async planInstructions(file, factIds) {
      const active = await person();
      const edit = await planInstructions(active, file, factIds);
      return { ...edit, accept: () => markBlockAsOwn(active, edit.path, edit.after).then(() => edit.accept()) };
    },
  };
}
