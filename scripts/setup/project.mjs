// Runs before node_modules exists, so it and its imports use only Node's own modules.
import { root } from './paths.mjs';
import { run } from './processes.mjs';
import { announce, SetupError } from './report.mjs';

/** Brings node_modules in line with the lock file, which takes a second when it already is. */
export async function ensureDependencies() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new SetupError(
      `Sunwell needs Node.js 20.19 or later, and this is ${process.version}. See https://nodejs.org.`,
    );
  }
  announce('Installing dependencies');
  // The place is spelled out because `npm install -g GIT_URL` hands its own settings down to this command.
  const here = ['--global=false', '--location=project', `--prefix=${root}`];
  const flags = ['--include=dev', '--ignore-scripts', '--no-save', '--no-audit', '--no-fund', '--dry-run=false'];
  await run('npm', ['install', ...here, ...flags]);
}

export async function build() {
  announce('Building');
  await run(process.execPath, ['esbuild.mjs']);
}

export async function packageExtension() {
  announce('Packaging');
  await run(process.execPath, ['scripts/package.mjs']);
}
