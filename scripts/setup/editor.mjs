import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { writeFile } from 'atomically';
import { applyEdits, modify } from 'jsonc-parser';
import { cachePath, vsix } from './paths.mjs';
import { freePort, run, startServer } from './processes.mjs';
import { ensureCodeServer } from './programs.mjs';

/** Keeps start-up pages and tips from covering the chat. */
export const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'extensions.ignoreRecommendations': true,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
};

/** A profile is a folder with an editor's settings, extensions and storage, apart from the user's own. */
export function profileArguments(profile) {
  return ['--user-data-dir', profile, '--extensions-dir', join(profile, 'extensions')];
}

/** Merges `settings` into the profile's, keeping the rest and its comments. `undefined` removes a setting. */
export async function writeSettings(profile, settings) {
  // code-server reads machine-scoped settings only from Machine/, and application-scoped ones only from User/.
  for (const folder of ['User', 'Machine']) {
    const file = join(profile, folder, 'settings.json');
    let text = existsSync(file) ? await readFile(file, 'utf8') : '{}';
    for (const [key, value] of Object.entries(settings)) {
      text = applyEdits(text, modify(text, [key], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
    }
    // Atomically, or an open window could read the file while it is empty.
    await writeFile(file, text);
  }
}

export async function installInCodeServer(profile, extraEnv = {}) {
  await runCodeServer(profile, ['--install-extension', vsix, '--force'], extraEnv);
}

export async function runCodeServer(profile, words, extraEnv) {
  const { program, args, env } = await codeServerCommand(profile);
  await run(program, [...args, ...words], { env: { ...env, ...extraEnv }, stdio: ['ignore', 'ignore', 'inherit'] });
}

/** Serves the profile on loopback, behind `password` if there is one. Resolves to `{ url, pid, exited, stop }`. */
export async function startCodeServer(profile, { port, password, env: extraEnv = {}, args: extraArgs = [] } = {}) {
  const { program, args, env } = await codeServerCommand(profile);
  port = await freePort(port);
  const listen = ['--auth', password ? 'password' : 'none', '--bind-addr', `127.0.0.1:${port}`];
  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  const server = await startServer(program, [...args, ...listen, ...quiet, ...extraArgs], {
    url: `http://127.0.0.1:${port}/healthz`,
    env: { ...env, ...extraEnv, PASSWORD: password },
    log: cachePath('logs', `code-server-${port}.log`),
  });
  return { url: `http://localhost:${port}`, ...server };
}

async function codeServerCommand(profile) {
  const program = await ensureCodeServer();
  // conda-forge's build needs the Node.js that lies beside it.
  const env = { ...process.env, PATH: dirname(program) + delimiter + process.env.PATH, EXTENSIONS_GALLERY: '{}' };
  // PORT would override --bind-addr, and the hook would hand the command to the editor that this terminal is in.
  delete env.PORT;
  delete env.VSCODE_IPC_HOOK_CLI;
  // It would outrank the password that is shown.
  delete env.HASHED_PASSWORD;
  return { program, args: [...profileArguments(profile), '--config', join(profile, 'code-server.yaml')], env };
}
