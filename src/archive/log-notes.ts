import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { derivedId } from '../base/ids';
import { DISPOSABLE } from '../storage/disposable';
import { listFolder } from '../storage/files';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../storage/private';
import { writeWhole } from '../storage/write-whole';
import type { LogFile } from './log-index';
import type { SessionLogs } from './session-logs';

/**
 * For each log, a disposable file of what was worked out from it. Its name has the stamp that the log had, so a
 * forgetting can drop what is behind without knowing what it holds.
 */
export class LogNotes {
  constructor(
    readonly folder: string,
    private readonly logs: SessionLogs,
  ) {}

  nameFor({ id, signature }: LogFile): string {
    return `${id}.${derivedId(signature)}${DISPOSABLE}`;
  }

  /** The name of each log's file, whether or not that is behind. */
  async list(): Promise<Map<string, string>> {
    const names = (await listFolder(this.folder)).filter((name) => name.endsWith(DISPOSABLE));
    return new Map(names.map((name) => [name.slice(0, name.indexOf('.')), name]));
  }

  /** Empty if it cannot be read. */
  read(name: string): Promise<string> {
    return readFile(join(this.folder, name), 'utf8').catch(() => '');
  }

  /** False, with nothing left written, if the log has changed since it was `log`: it may have lost something. */
  async write(log: LogFile, content: string): Promise<boolean> {
    const stands = async (): Promise<boolean> => (await this.logs.file(log.id))?.signature === log.signature;
    if (!(await stands())) return false;
    const name = this.nameFor(log);
    await mkdir(this.folder, { recursive: true, mode: PRIVATE_FOLDER });
    await writeWhole(join(this.folder, name), content, { mode: PRIVATE_FILE, fsync: false });
    const kept = (await stands()) ? name : undefined;
    await this.remove((other) => other.startsWith(`${log.id}.`) && other.endsWith(DISPOSABLE) && other !== kept);
    return kept !== undefined;
  }

  /** Drops all but the files of these logs as they are now. */
  async keepOnly(logs: readonly LogFile[]): Promise<void> {
    const current = new Set(logs.map((log) => this.nameFor(log)));
    await this.remove((name) => !current.has(name));
  }

  private async remove(goes: (name: string) => boolean): Promise<void> {
    for (const name of (await listFolder(this.folder)).filter(goes)) await rm(join(this.folder, name), { force: true });
  }
}
