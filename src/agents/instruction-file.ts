import { constants } from 'node:fs';
import { access, lstat, realpath } from 'node:fs/promises';
import { join, relative, resolve, sep } from 'node:path';
import { LIMITS } from '../base/limits';
import { messageOf, refusal } from '../base/problem';
import { isInside, type Project } from '../project/project';
import { INSTRUCTION_FILES } from '../protocol/instruction-files';
import { fileProblem, listFolder, readBytes } from '../storage/files';
import { writeWhole } from '../storage/write-whole';

export interface InstructionFile {
  /** With links followed, and in the letter case that it has on the disk. */
  path: string;
  /** Absent if there is no such file yet. */
  bytes?: Buffer;
}

export async function readInstructionFile(project: Project, file: string): Promise<InstructionFile> {
  const path = await locate(project, file);
  return { path, bytes: await readBytes(path, LIMITS.yamlBytes) };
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

async function locate(project: Project, file: string): Promise<string> {
  const [first] = project.folders();
  if (!first) throw refusal('Open a folder on this machine first: the file goes into a project.');
  const wanted = resolve(first, file);
  for (const root of project.folders()) {
    const typed = relative(root, wanted).replaceAll(sep, '/').toLowerCase();
    const name = INSTRUCTION_FILES.find((known) => known.toLowerCase() === typed);
    if (name) return follow(root, name);
  }
  throw refusal(`${file}: Sunwell writes only to ${INSTRUCTION_FILES.join(', ')} at the top of an open folder.`);
}

/** CLAUDE.md is often a link to AGENTS.md. A repository's link must not steer the text anywhere else. */
async function follow(root: string, name: string): Promise<string> {
  let path = root;
  for (const part of name.split('/')) {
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
  if (!/\.md$/i.test(path))
    throw refusal(`${join(root, name)}: it is a link to a file that is not Markdown, so nothing was written.`);
  return path;
}
