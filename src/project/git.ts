import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { devNull } from 'node:os';
import { dirname } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { withDeadline } from '../base/deadline';
import { decode } from '../base/decoding';
import { refusal } from '../base/problem';
import { oneLine, shorten } from '../base/text';

const MOST_SECONDS = 15;
const MOST_OUTPUT_BYTES = 8 * 2 ** 20;

/** A repository's configuration can name programs. These, the filters below and `git diff`'s flags leave it none. */
const SETTINGS = [
  'core.fsmonitor=',
  `core.hooksPath=${devNull}`,
  'core.quotePath=false',
  'diff.autoRefreshIndex=false',
  'diff.suppressBlankEmpty=false',
  'grep.column=false',
  'grep.fullName=false',
  'submodule.recurse=false',
];

const ENVIRONMENT = {
  // A partial clone would fetch what it lacks, through a program of its choice.
  GIT_ALLOW_PROTOCOL: '',
  GIT_NO_LAZY_FETCH: '1',
  GIT_LITERAL_PATHSPECS: '1',
  GIT_OPTIONAL_LOCKS: '0',
  LC_ALL: 'C',
};

export interface Output {
  text: string;
  /** Whether git was stopped at the limit of bytes. */
  isCut: boolean;
}

/** Reads through git in one folder, without a shell. Text from outside belongs after `--` or `-e`. */
export class Git {
  private constructor(
    readonly folder: string,
    private readonly signal: AbortSignal,
    private readonly settings: readonly string[],
    readonly isRepository: boolean,
  ) {}

  static async open(folder: string, signal: AbortSignal): Promise<Git> {
    const plain = new Git(folder, signal, SETTINGS, false);
    const answer = await plain.line(['rev-parse', '--is-inside-work-tree']).catch((error: unknown) => {
      if (String(error).includes('not a git repository')) return undefined;
      throw error;
    });
    if (answer === undefined) return plain;
    // With `core.worktree`, a repository can stand for any other folder.
    if (answer !== 'true') throw refusal(`${folder} is not in the working tree of its git repository.`);
    const keys = await plain.list(['config', '-z', '--name-only', '--get-regexp', '^filter\\.']);
    // `-c` would end the name at that sign, or be given other bytes than it has, and the filter would stay on.
    if (keys.some((key) => /[=\uFFFD]/.test(key)))
      throw refusal('The repository has a git filter whose name has "=" or is not UTF-8, so git is not run in it.');
    const filtersOff = keys.map((key) => (key.endsWith('.required') ? `${key}=false` : `${key}=`));
    return new Git(folder, signal, [...SETTINGS, ...filtersOff], true);
  }

  async line(words: readonly string[]): Promise<string> {
    return (await this.run(words)).text.trim();
  }

  /** For a command with `-z`. */
  async list(words: readonly string[]): Promise<string[]> {
    const { text, isCut } = await this.run(words);
    if (isCut) throw refusal(`git ${words[0]} lists more than ${MOST_OUTPUT_BYTES / 2 ** 20} MB. Name a folder.`);
    return text.split('\0').slice(0, -1);
  }

  async run(words: readonly string[], mostBytes = MOST_OUTPUT_BYTES): Promise<Output> {
    const options = ['--no-pager', '-C', this.folder, ...this.settings.flatMap((setting) => ['-c', setting])];
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'));
    const deadline = withDeadline(this.signal, MOST_SECONDS * 1000);
    const child = spawn('git', [...options, ...words], {
      // Not the project: Windows would look there first for git.exe.
      cwd: dirname(process.execPath),
      env: { ...Object.fromEntries(inherited), ...ENVIRONMENT },
      stdio: ['ignore', 'pipe', 'pipe'],
      signal: deadline,
      windowsHide: true,
    });
    const chunks: Buffer[] = [];
    let bytes = 0;
    child.stdout.on('data', (chunk: Buffer) => {
      if (bytes <= mostBytes) chunks.push(chunk);
      if ((bytes += chunk.length) > mostBytes) child.kill();
    });
    const [complaint] = await Promise.all([textOf(child.stderr), once(child, 'close')]).catch((error: unknown) => {
      this.signal.throwIfAborted();
      if (deadline.aborted) throw refusal(`git ${words[0]} took more than ${MOST_SECONDS} seconds.`);
      throw (error as NodeJS.ErrnoException).code === 'ENOENT'
        ? refusal('git is not installed, or not on PATH.')
        : error;
    });
    const isCut = bytes > mostBytes;
    // 1 is how git says that it found nothing.
    if (!isCut && child.exitCode !== 0 && child.exitCode !== 1) {
      throw refusal(`git ${words[0]} failed: ${shorten(oneLine(complaint), 300)}`);
    }
    return { text: decode(Buffer.concat(chunks).subarray(0, mostBytes)), isCut };
  }
}
