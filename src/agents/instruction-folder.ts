import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { matcherOf } from '../facts/path-matching';
import { tidy } from '../facts/path-names';
import { contains } from '../project/project';

/** An agent's own folder holds instructions for the folder that it is in. */
const AGENTS_FOLDER = /^\.(?:claude|codex|gemini|github)$/i;

/** The working tree that a folder is in, which for a worktree is not the project's root. */
export function treeOf(folder: string): string | undefined {
  // A repository of dotfiles is no project.
  for (let tree = folder; !contains(tree, homedir()) && tree !== dirname(tree); tree = dirname(tree))
    if (existsSync(join(tree, '.git'))) return tree;
  return undefined;
}

/**
 * The folder for which an instruction file holds, written from `top`, and empty for the whole project. A file that is a
 * link is read in two `places`, and so holds for the folder that has both.
 */
export function folderServed(top: string, places: readonly [string, string]): string {
  const [one = [], other = []] = places.map((place) => {
    const parts = relative(top, place).split(sep).filter(Boolean);
    return AGENTS_FOLDER.test(parts.at(-1) ?? '') ? parts.slice(0, -1) : parts;
  });
  const firstApart = one.findIndex((part, index) => part !== other[index]);
  return (firstApart < 0 ? one : one.slice(0, firstApart)).join('/');
}

/** Whether a pattern names this folder, one within it or one around it. `*.sql` names none, and belongs at the top. */
export function namesFolder(pattern: string, folder: string): boolean {
  const parts = tidy(pattern).split('/').filter(Boolean);
  if (parts[0] === '**') return parts.length > 2 && matcherOf(pattern)(`${folder}/`);
  if (parts.length === 1 && pattern.includes('*')) return false;
  for (const [index, name] of folder.split('/').entries()) {
    const part = parts[index];
    if (part === undefined || part === '**') return true;
    // A last part with a wildcard stands for the files beside the folder.
    if ((index === parts.length - 1 && part.includes('*.')) || !matcherOf(part)(name)) return false;
  }
  return true;
}
