import type { CommandResult } from '../../protocol/events';
import type { Access } from '../access';
import { exportAll } from '../export';
import { importFile } from '../import';

/** Carries what is known into Sunwell and out of it. */
export interface Transfer {
  /** Takes an export, an identity in YAML, or a `.txt` file with one fact a line. */
  importFile(path: string): Promise<CommandResult>;
  exportAll(): Promise<string>;
}

export function createTransfer({ person, changing }: Access): Transfer {
  return {
    importFile: (path) => changing((active) => importFile(active, path)),
    exportAll: async () => exportAll(await person()),
  };
}
