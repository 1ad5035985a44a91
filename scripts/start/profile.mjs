import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, cp, mkdir, readFile, rename, rm } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { writeFile } from 'atomically';
import { announce } from '../setup/report.mjs';

const STORE = join('User', 'globalStorage', 'sunwell.sunwell');

/** The editor's profile, which holds the memories and so lies in the user's data folder. One at `earlier` moves there. */
export async function keptProfile(dataFolder, earlier) {
  const profile = join(dataFolder, 'profile');
  await mkdir(dataFolder, { recursive: true, mode: 0o700 });
  if (existsSync(earlier)) {
    // Another clone's may have come first.
    const target = existsSync(profile) ? `${profile}-${randomBytes(4).toString('hex')}` : profile;
    await moveProfile(earlier, target);
    announce(`Moved the editor's profile, with what Sunwell has learned, from ${earlier} to ${target}`);
    if (target !== profile)
      console.log(`  ${profile} stays in use. To join them, import: sunwell export --storage "${join(target, STORE)}"`);
  }
  await mkdir(profile, { recursive: true });
  await chmod(profile, 0o700);
  return profile;
}

/** The same at each start, so that the browser can keep it. */
export async function passwordOf(profile) {
  const file = join(profile, 'password');
  const kept = existsSync(file) ? (await readFile(file, 'utf8')).trim() : '';
  if (kept) return kept;
  const password = randomBytes(12).toString('hex');
  await writeFile(file, `${password}\n`, { mode: 0o600 });
  return password;
}

/** It copies, since the two may be on different disks. The original goes only once the copy is whole and in place. */
async function moveProfile(from, to) {
  const partial = join(to, '..', 'profile.partial');
  await rm(partial, { recursive: true, force: true });
  await mkdir(partial, { mode: 0o700 });
  // An editor leaves its sockets behind, and they cannot be copied.
  await cp(from, partial, {
    recursive: true,
    preserveTimestamps: true,
    verbatimSymlinks: true,
    filter: (path) => !path.endsWith('.sock'),
  });
  const register = join(partial, STORE, 'workspaces.json');
  if (existsSync(register)) {
    // It names each project's folder by its full path. As text, so that a damaged one moves as it is.
    const spelled = (folder) => JSON.stringify(folder + sep).slice(0, -1);
    const text = await readFile(register, 'utf8');
    await writeFile(register, text.split(spelled(from)).join(spelled(to)));
  }
  await rename(partial, to);
  await rm(from, { recursive: true });
}
