import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Agent } from '../base/agents';
import { decode } from '../base/decoding';
import { homeOf } from '../connections/homes';
import { listFolder, stampOf } from '../storage/files';
import { noteRead } from '../storage/reads';
import { readScratch } from '../storage/scratch';
import { gistsIn } from './instructed';

/** Of a folder, the first group that has a file is read. A name that ends in a slash is a folder of Markdown files. */
const FILES: Record<Agent, Record<'user' | 'project', string[][]>> = {
  'claude-code': {
    user: [['CLAUDE.md', 'rules/']],
    project: [['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md', '.claude/rules/'], ['AGENTS.md']],
  },
  codex: { user: [['AGENTS.override.md'], ['AGENTS.md']], project: [['AGENTS.override.md'], ['AGENTS.md']] },
  gemini: { user: [['GEMINI.md']], project: [['GEMINI.md']] },
  copilot: { user: [['instructions/']], project: [['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md']] },
};

const LARGEST_FILE = 256 * 1024;
/** Codex reads no more than this of a project's. */
const CODEX_BYTES = 32 * 1024;
const MOST_FILES = 50;
/** Front matter that holds a file back until the agent works on some paths. */
const FOR_SOME_PATHS = /^---\r?\n(?:(?!---).*\r?\n){0,20}?(?:paths:|applyTo:(?! *["']?\*\*["']?\s))/;
/** Claude Code and Gemini put the file that such a line names in its place. */
const IMPORT = /(?<=^|\s)@([\w~.][\w./~-]{0,200}\.md)\b/g;

/** The gists of what the agent reads at the start of a chat in `cwd`: the user's files, and those from there up to the repository's top. */
export async function ownInstructions(agent: Agent, cwd: string): Promise<string[]> {
  const { user, project } = FILES[agent];
  const ofProject: string[] = [];
  for (const folder of foldersDownTo(cwd)) ofProject.push(...(await filesIn(agent, folder, project)));
  const seen = agent === 'codex' ? [Buffer.from(ofProject.join('\n\n')).toString('utf8', 0, CODEX_BYTES)] : ofProject;
  return gistsIn([...(await filesIn(agent, await userFolderOf(agent), user)), ...seen]);
}

/** A hook has the agent's own variables. */
async function userFolderOf(agent: Agent): Promise<string> {
  return agent === 'copilot' ? join(homedir(), '.copilot') : (await homeOf(agent)).folder;
}

/** Outside Git, the folder alone. */
function foldersDownTo(cwd: string): string[] {
  const folders = [cwd];
  for (let top = cwd; top !== dirname(top); folders.unshift((top = dirname(top))))
    if (existsSync(join(top, '.git'))) return folders;
  return [cwd];
}

async function filesIn(agent: Agent, folder: string, groups: readonly string[][]): Promise<string[]> {
  for (const names of groups) {
    const paths = await Promise.all(names.map((name) => pathsOf(join(folder, name), name.endsWith('/'))));
    const files = await Promise.all(paths.flat().map(async (path) => ({ path, text: await textOf(path) })));
    const present = files.filter(({ text }) => text !== '');
    if (present.length === 0) continue;
    const always = present.filter(({ text }) => !FOR_SOME_PATHS.test(text));
    const imports = agent === 'claude-code' || agent === 'gemini' ? always.flatMap(importsOf) : [];
    return [...always.map(({ text }) => text), ...(await Promise.all(imports.slice(0, MOST_FILES).map(textOf)))];
  }
  return [];
}

async function pathsOf(path: string, isFolder: boolean): Promise<string[]> {
  if (!isFolder) return [path];
  noteRead(path);
  const names = (await listFolder(path).catch(() => [])).filter((name) => name.endsWith('.md'));
  return names.slice(0, MOST_FILES).map((name) => join(path, name));
}

function importsOf({ path, text }: { path: string; text: string }): string[] {
  return [...text.matchAll(IMPORT)].map(([, name = '']) =>
    name.startsWith('~/') ? join(homedir(), name.slice(2)) : resolve(dirname(path), name),
  );
}

/** Empty for what is missing, too large or cannot be read. Its text is only compared, and goes nowhere. */
async function textOf(path: string): Promise<string> {
  const stamp = await stampOf(path).catch(() => undefined);
  const bytes = stamp && stamp.bytes <= LARGEST_FILE ? readScratch(path) : undefined;
  return bytes ? decode(bytes) : '';
}
