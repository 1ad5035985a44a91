import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import JSON5 from 'json5';
import { z } from 'zod';
import { derivedId } from '../base/ids';
import { readText } from '../storage/files';
import { noteRead } from '../storage/reads';
import { contains } from './project';

/** Which project a folder is in. It is found by reading a few files: git is not run, so no workspace needs trust. */
export interface Location {
  /** The main working tree of its repository, or outside Git the folder itself, with links resolved. */
  root: string;
  /** Hashes of the repository's path and remotes. Clones have one in common. Empty outside Git. */
  origins: string[];
  /** Whether the folder is gone, or was never on this machine. */
  isMissing: boolean;
}

const MOST_BYTES = 2 ** 20;
const workspaceFileSchema = z.object({
  folders: z.array(z.object({ path: z.string().optional(), uri: z.string().optional() })),
});

/** A path, or the URI of what is elsewhere. The editor and the command line spell one folder differently. */
export function keyOf(pathOrUri: string): string {
  const path = pathOrUri.startsWith('file:///') ? fileURLToPath(pathOrUri) : pathOrUri;
  if (!isAbsolute(path)) return path;
  return process.platform === 'win32' ? resolve(path).toLowerCase() : resolve(path);
}

export async function locate(key: string): Promise<Location> {
  if (!isAbsolute(key)) return { root: key, origins: [], isMissing: true };
  const [folder, home, found] = await Promise.all([real(key), real(homedir()), stat(key).catch(() => undefined)]);
  const isMissing = !found;
  // A repository of dotfiles would make one project of all that is under it.
  for (let tree = folder; !contains(tree, home) && tree !== dirname(tree); tree = dirname(tree)) {
    const repository = await repositoryAt(tree);
    if (!repository) continue;
    const root = contains(repository.root, home) ? tree : repository.root;
    return { root, origins: await originsOf(root, repository.common), isMissing };
  }
  return { root: folder, origins: [], isMissing };
}

/** Whether one project lies within another, as a submodule does. A plain folder that holds repositories owns none. */
export async function encloses(outer: Location, inner: Location): Promise<boolean> {
  if (!isAbsolute(outer.root) || !isAbsolute(inner.root) || !contains(outer.root, inner.root)) return false;
  return (outer.origins.length > 0 || inner.origins.length === 0) && !contains(outer.root, await real(homedir()));
}

/** Whether the key stands for a window of several folders. */
export function isMultiRoot(key: string): boolean {
  return /^untitled:|\.code-workspace$/i.test(key);
}

/** The keys of the folders that a saved workspace lists. None if it cannot be read. */
export async function foldersListedIn(file: string): Promise<string[]> {
  try {
    const { folders } = workspaceFileSchema.parse(JSON5.parse(isAbsolute(file) ? await textOf(file) : ''));
    return folders
      .flatMap(({ path, uri }) => (path === undefined ? (uri ?? []) : resolve(dirname(file), path)))
      .map(keyOf);
  } catch {
    return [];
  }
}

/** See gitrepository-layout(5). `common` is the folder that all worktrees share. */
async function repositoryAt(tree: string): Promise<{ root: string; common: string } | undefined> {
  const own = await gitFolderOf(tree);
  if (!(await textOf(join(own, 'HEAD')))) return undefined;
  const common = await followed(own, await textOf(join(own, 'commondir')));
  // Any download can have a `.git` that names another's repository. Only a true worktree is listed there in turn.
  const isWorktree =
    dirname(dirname(own)) === common && (await followed(own, await textOf(join(own, 'gitdir')))) === join(tree, '.git');
  if (!isWorktree) return { root: tree, common };
  const isBare = basename(common) !== '.git' && (await gitFolderOf(dirname(common))) !== common;
  if (!isBare) return { root: dirname(common), common };
  // A submodule's is kept within its parent's, and names its working tree.
  const [named = ''] = valuesIn(await textOf(join(common, 'config')), 'core', 'worktree');
  const main = await followed(common, named);
  return { root: (await gitFolderOf(main)) === common ? main : common, common };
}

async function gitFolderOf(tree: string): Promise<string> {
  return followed(tree, /^gitdir: (.+)/.exec(await textOf(join(tree, '.git')))?.[1] ?? '.git');
}

async function originsOf(root: string, common: string): Promise<string[]> {
  const remotes = valuesIn(await textOf(join(common, 'config')), 'remote', 'url').map(async (url) => {
    // One repository is reached by HTTPS and by SSH, with and without a login and a port.
    const [, host, path] = /^(?:[a-z+]+:\/\/)?(?:[^/@]*@)?([^/\\:]{2,})(?::\d+\/|:\/?|\/)(.*)/i.exec(url) ?? [];
    const isLocal = /^(?:file:|[./\\]|[a-z]:[\\/])/i.test(url) || !host;
    return isLocal ? followed(root, url.replace(/^file:\/\//, '')) : `${host}/${path}`.toLowerCase();
  });
  return [root, ...(await Promise.all(remotes))].map((place) => derivedId(place.replace(/[\\/]?(?:\.git\/?)?$/, '')));
}

function valuesIn(config: string, section: string, name: string): string[] {
  let current = '';
  return config.split('\n').flatMap((line) => {
    current = /^\s*\[([\w-]+)/.exec(line)?.[1]?.toLowerCase() ?? current;
    const [, key, value = ''] = /^\s*(\w+)\s*=(.*)/.exec(line) ?? [];
    return current === section && key?.toLowerCase() === name ? value.trim().replaceAll('"', '') : [];
  });
}

/** Windows would sign in to whichever server a repository's file names. */
function followed(from: string, written: string): Promise<string> {
  const path = resolve(from, written.trim());
  return path.startsWith('\\\\') && !from.startsWith('\\\\') ? Promise.resolve(from) : real(path);
}

/** Resolves links as far as the path exists. */
async function real(path: string): Promise<string> {
  const parent = dirname(path);
  return keyOf(
    await realpath(path).catch(async () => (parent === path ? path : join(await real(parent), basename(path)))),
  );
}

/** Empty for whatever is no plain, small file: reading a pipe would never end. */
async function textOf(path: string): Promise<string> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats) noteRead(path);
  return (stats?.isFile() && (await readText(path, MOST_BYTES).catch(() => undefined))) || '';
}
