import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';

const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A git repository on `main`, with these files committed. */
export function repository(folder, committed = {}) {
  mkdirSync(folder, { recursive: true });
  const author = ['-c', 'user.name=Dana', '-c', 'user.email=dana@example.com'];
  const git = (...words) => execFileSync('git', [...author, ...words], { cwd: folder, env, stdio: 'pipe' }).toString();
  const write = (files) => writeFiles(folder, files);
  const commit = (files) => (write(files), git('add', '--all'), git('commit', '--message', 'Work'));
  git('init', '--initial-branch', 'main');
  if (Object.keys(committed).length > 0) commit(committed);
  return { folder, git, write, commit };
}

export const numbered = (length, line = (number) => `const value${number} = ${number};`) =>
  Array.from({ length }, (_, index) => `${line(index + 1)}\n`).join('');
