import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cachePath } from './paths.mjs';
import { run } from './processes.mjs';
import { announce } from './report.mjs';

const VERSIONS = { '@anthropic-ai/claude-code': '2.1.358', '@openai/codex': '0.177.4', '@google/gemini-cli': '0.72.0' };

const folder = cachePath('tools', `clients-${Object.values(VERSIONS).join('-')}`);
const installed = (path) => join(folder, 'node_modules', path);

/** What starts each agent. Never one on PATH, which may be of any version. Their install scripts are not run. */
export const CLIENTS = {
  'claude-code': [process.execPath, installed('@anthropic-ai/claude-code/cli-wrapper.cjs')],
  codex: [process.execPath, installed('@openai/codex/bin/codex.js')],
  gemini: [process.execPath, installed('@google/gemini-cli/bundle/gemini.js')],
};

/** Installs the real Claude Code, Codex and Gemini CLI in the cache. They are no dependencies of the package. */
export async function ensureClients() {
  if (existsSync(folder)) return;
  announce(`Installing Claude Code, Codex and Gemini CLI into ${folder}`);
  // It gets its name once it is whole.
  const partial = `${folder}.partial`;
  rmSync(partial, { recursive: true, force: true });
  mkdirSync(partial, { recursive: true });
  const packages = Object.entries(VERSIONS).map(([name, version]) => `${name}@${version}`);
  const flags = ['--ignore-scripts', '--no-save', '--no-package-lock', '--no-audit', '--no-fund', '--include=optional'];
  await run('npm', ['install', '--global=false', `--prefix=${partial}`, ...flags, ...packages]);
  renameSync(partial, folder);
}
