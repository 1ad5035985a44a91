import { constants } from 'node:fs';
import { access, lstat, mkdir, rm, rmdir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../base/problem';
import { contains } from '../project/project';
import type { ConfigurationChange } from '../protocol/connections';
import { fileProblem, readBytes } from '../storage/files';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../storage/private';
import { writeWhole } from '../storage/write-whole';
import { type Blanks, type Editing, type Path, valueAt } from './editing';
import type { Entry } from './entries';
import { JSON_EDITING } from './json-editing';
import { TOML_EDITING } from './toml-editing';

const BOM = '\uFEFF';

export const traceSchema = z.object({
  blanks: z.record(z.string(), z.string()),
  /** The file, or the topmost of its folders, if Sunwell made it. */
  made: z.string().optional(),
});
/** What it takes to leave a file as it was. It holds nothing of the file's content. */
export type Trace = z.infer<typeof traceSchema>;

/** One of an agent's files, edited in memory until it is saved. */
export class Configuration {
  readonly changes: ConfigurationChange['entries'] = [];
  private readonly editing: Editing;
  private readonly blanks: Blanks;
  private text: string;
  private parsed?: unknown;

  private constructor(
    readonly path: string,
    private readonly original: string | undefined,
    private readonly earlier: Trace | undefined,
  ) {
    this.editing = path.endsWith('.toml') ? TOML_EDITING : JSON_EDITING;
    this.text = (original ?? '').replace(/^\uFEFF/, '');
    this.blanks = { ...earlier?.blanks };
  }

  /** Rejects, with the cause, whatever could not be written back as it is. */
  static async read(path: string, trace?: Trace): Promise<Configuration> {
    const [link, target] = await Promise.all([lstat, stat].map((look) => look(path).catch(() => undefined)));
    if (link && !target) throw untouched(path, 'it is a link to nothing');
    if (target && !target.isFile()) throw untouched(path, 'it is not a file');
    const bytes = await readBytes(path);
    const text = bytes?.toString();
    if (bytes && !bytes.equals(Buffer.from(text ?? ''))) throw untouched(path, 'it is not text in UTF-8');
    const file = new Configuration(path, text, trace);
    file.edit((same) => same);
    return file;
  }

  get data(): unknown {
    return this.parsed;
  }

  get isNew(): boolean {
    return this.original === undefined;
  }

  /** A server that the user set up under Sunwell's name stays theirs. */
  hasUsersOwn(entry: Entry): boolean {
    return entry.kind === 'server' && valueAt(this.data, entry.at) !== undefined && entry.find(this.data).length === 0;
  }

  /** Takes the place of an entry that was made for another store, or the agent would be told everything twice. */
  add(entry: Entry): void {
    const found = entry.find(this.data);
    if (this.hasUsersOwn(entry) || (found.length === 1 && found[0]?.isCurrent)) return;
    const isReplacing = found.length > 0;
    if (isReplacing) this.removeAll(found.map(({ path }) => path));
    this.edit((text) => this.editing.add(text, entry.addAt, entry.value, isReplacing ? {} : this.blanks));
    this.changes.push({
      verb: isReplacing ? 'replace' : 'add',
      key: entry.at.join('.'),
      value: JSON.stringify(entry.value),
    });
  }

  remove(entry: Entry): void {
    const paths = entry.find(this.data).flatMap(({ path, isCurrent }) => (isCurrent ? [path] : []));
    this.removeAll(paths);
    if (paths.length > 0)
      this.changes.push({ verb: 'remove', key: entry.at.join('.'), value: JSON.stringify(entry.value) });
  }

  /** Replacing a file needs no permission to write to it, so this asks. */
  async checkWritable(): Promise<void> {
    if (this.isNew || this.changes.length === 0) return;
    await access(this.path, constants.W_OK).catch((error: unknown) => {
      throw untouched(this.path, `it cannot be written (${messageOf(error)})`);
    });
  }

  /** Atomic, through a link, and with the owner and the mode that the file had. */
  async save(): Promise<Trace> {
    const trace = { blanks: this.blanks, made: this.earlier?.made };
    if (this.changes.length === 0) return trace;
    await this.checkWritable();
    try {
      if (trace.made && !this.text) return await unmake(this.path, trace.made).then(() => trace);
      const folder = await mkdir(dirname(this.path), { recursive: true, mode: PRIVATE_FOLDER });
      const bom = this.original?.startsWith(BOM) ? BOM : '';
      await writeWhole(this.path, bom + this.text, this.isNew ? { mode: PRIVATE_FILE } : {});
      return this.isNew ? { ...trace, made: folder ?? this.path } : trace;
    } catch (error) {
      throw untouched(this.path, `it could not be written (${messageOf(error)})`);
    }
  }

  /** From the last, so that the other paths stay true. A group whose only hook it was goes with it. */
  private removeAll(paths: Path[]): void {
    for (const path of paths.toReversed()) {
      const siblings = path.at(-2) === 'hooks' ? valueAt(this.data, path.slice(0, -1)) : undefined;
      const whole = Array.isArray(siblings) && siblings.length === 1 ? path.slice(0, -2) : path;
      this.edit((text) => this.editing.remove(text, whole, this.blanks));
    }
  }

  /** Reads the result again, so that no slip can leave the agent a broken file. */
  private edit(change: (text: string) => string): void {
    try {
      const text = change(this.text);
      this.parsed = this.editing.parse(text);
      this.text = text;
    } catch (error) {
      throw untouched(this.path, messageOf(error));
    }
  }
}

function untouched(path: string, cause: string): Error {
  return fileProblem(path, `${cause}. It was left as it is.`);
}

/** Removes the file, and the folders up to `made` as far as nothing else has come into them. */
async function unmake(path: string, made: string): Promise<void> {
  await rm(path, { force: true });
  for (let folder = dirname(path); contains(made, folder); folder = dirname(folder))
    await rmdir(folder).catch(() => undefined);
}
