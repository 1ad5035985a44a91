import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { cachePath } from './paths.mjs';
import { run } from './processes.mjs';
import { announce, SetupError } from './report.mjs';

export function ensureOllama() {
  return ensureProgram('ollama', '0.24.0=cpu*', 'https://ollama.com/download');
}

export function ensureCodeServer() {
  return ensureProgram('code-server', '4.114.0', 'https://coder.com/docs/code-server/install');
}

export function requireChromium() {
  // The shell draws no window of its own, and so needs less processor time.
  const names = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
  const found = process.env.SUNWELL_CHROMIUM ?? findOnPath(...names);
  if (found) return found;
  throw new SetupError(
    'Chromium is missing. Install it (on Debian: apt-get install chromium), or set SUNWELL_CHROMIUM to the path of Chrome.',
  );
}

/** The full path of the first of `names` that is on PATH. */
export function findOnPath(...names) {
  return names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
}

/** The program on PATH, else conda-forge's build of it in the cache. */
async function ensureProgram(name, version, homepage) {
  const prefix = cachePath('tools', `${name}-${version.split('=')[0]}`);
  const cached = join(prefix, 'bin', name);
  const found = findOnPath(name) ?? (existsSync(cached) ? cached : undefined);
  if (found) return found;

  const conda = findOnPath('micromamba', 'mamba', 'conda');
  if (!conda) {
    throw new SetupError(
      `${name} is missing. Install it (${homepage}), or install micromamba and this command will fetch it for you.`,
    );
  }
  announce(`Installing ${name} from conda-forge into ${prefix}`);
  try {
    await run(conda, ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', `${name}=${version}`]);
  } catch (error) {
    rmSync(prefix, { recursive: true, force: true });
    throw new SetupError(`${error.message}\nInstall ${name} yourself (${homepage}) and run this command again.`);
  }
  return cached;
}
