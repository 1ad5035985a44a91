import { constants } from 'node:fs';
import { access, lstat, realpath, stat } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { LIMITS } from '../base/limits';
import { messageOf, refusal } from '../base/problem';
import { contains, isInside, type Project } from '../project/project';
import { INSTRUCTION_FILES, NESTED_INSTRUCTION_FILES } from '../protocol/instruction-files';
import { fileProblem, listFolder, readBytes } from '../storage/files';
import { writeWhole } from '../storage/write-whole';
import { folderServed, treeOf } from './instruction-folder';

export interface InstructionFile {
  /** With links followed, and in the letter case that it has on the disk. */
  path: string;
  /** The subfolder of the project for which it holds. Empty if it holds for all of it. */
  folder: string;
  /** Absent if there is no such file yet. */
  bytes?: Buffer;
}

export async function readInstructionFile(project: Project, file: string): Promise<InstructionFile> {
  const { path, folder } = await locate(project, file);
  return { path, folder, bytes: await readBytes(path, LIMITS.yamlBytes) };
}

/** Atomic, and with the permissions that the file had. `seen` is the file as the diff showed it. */
export async function replaceInstructionFile(
  project: Project,
  file: string,
  seen: InstructionFile,
  after: Buffer,
): Promise<void> {
  const { path, bytes } = await readInstructionFile(project, file);
  const isSame = path === seen.path && (bytes && seen.bytes ? bytes.equals(seen.bytes) : bytes === seen.bytes);
  if (!isSame) throw refusal(`${seen.path} has changed since the diff was made, so nothing was written. Try again.`);
  try {
    // Replacing a file needs no permission to write to it.
    if (bytes) await access(path, constants.W_OK);
    await writeWhole(path, after);
  } catch (error) {
    throw fileProblem(path, `it could not be written (${messageOf(error)}).`);
  }
}

async function locate(project: Project, file: string): Promise<Omit<InstructionFile, 'bytes'>> {
  const [first] = project.folders();
  if (!first) throw refusal('Open a folder on this machine first: the file goes into a project.');
  const wanted = resolve(first, file);
  // Of open folders that lie within each other, the innermost.
  const [root] = project
    .folders()
    .filter((folder) => contains(folder, wanted))
    .sort((a, b) => b.length - a.length);
  const parts = root === undefined ? [] : relative(root, wanted).split(sep);
  const isTyped =
    (typed = '') =>
    (known: string): boolean =>
      known.toLowerCase() === typed.toLowerCase();
  const nested = NESTED_INSTRUCTION_FILES.find(isTyped(parts.at(-1)));
  const name = nested ?? INSTRUCTION_FILES.find(isTyped(parts.join('/')));
  if (!root || !name) {
    throw refusal(
      `${file}: Sunwell writes only to ${INSTRUCTION_FILES.join(', ')} in an open folder, and to the first three in its subfolders.`,
    );
  }
  const subfolder = nested ? parts.slice(0, -1) : [];
  const parent = await follow(root, subfolder);
  if (!(await stat(parent).catch(() => undefined))?.isDirectory())
    throw refusal(`${parent}: there is no such folder, so nothing was written.`);
  const path = await follow(root, [...subfolder, ...name.split('/')]);
  if (!/\.md$/i.test(path))
    throw refusal(`${wanted}: it is a link to a file that is not Markdown, so nothing was written.`);

  const [realRoot, realParent] = await Promise.all([realpath(root), realpath(parent)]);
  // Only .github may be yet to make.
  const places = [realParent, await realpath(dirname(path)).catch(() => realParent)] as const;
  const tree = treeOf(realRoot);
  for (const place of places) {
    if (relative(realRoot, place).split(sep).some(isTyped('.git')))
      throw refusal(`${wanted}: it is among Git's own files, so nothing was written.`);
    if (treeOf(place) !== tree)
      throw refusal(
        `${wanted}: it is in another repository, which has a memory of its own. Open that one to write it.`,
      );
  }
  return { path, folder: folderServed(tree ?? realRoot, places) };
}

/** CLAUDE.md is often a link to AGENTS.md. A repository's link must not steer the text anywhere else. */
async function follow(root: string, parts: readonly string[]): Promise<string> {
  let path = root;
  for (const part of parts) {
    const present = await listFolder(path);
    path = join(
      path,
      present.includes(part) ? part : (present.find((one) => one.toLowerCase() === part.toLowerCase()) ?? part),
    );
    if (!(await lstat(path).catch(() => undefined))?.isSymbolicLink()) continue;
    const target = await realpath(path).catch(() => undefined);
    if (!target) throw refusal(`${path}: it is a link to nothing, so nothing was written.`);
    if (!(await isInside(root, target)))
      throw refusal(`${path}: it is a link out of the workspace, so nothing was written.`);
    path = target;
  }
  return path;
}
