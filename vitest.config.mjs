import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, sep } from 'node:path';
import { defineConfig } from 'vitest/config';
import { memoryFolder } from './scripts/test/memory-folder.mjs';

const MINUTE = 60_000;

const markdownAsText = {
  name: 'markdown-as-text',
  transform: (text, id) => (id.endsWith('.md') ? `export default ${JSON.stringify(text)};` : undefined),
};

const TEST_FILES = readdirSync(join(import.meta.dirname, 'test'), { recursive: true })
  .filter((path) => path.endsWith('.test.ts'))
  .map((path) => `test/${path.replaceAll(sep, '/')}`);

/** Splits test files into those whose path or text matches `sign`, and the rest. */
function split(files, sign) {
  const marked = files.filter((path) => sign.test(`${path}\n${readFileSync(join(import.meta.dirname, path), 'utf8')}`));
  return [marked, files.filter((path) => !marked.includes(path))];
}

const units = TEST_FILES.filter((path) => !/^test\/durability\/|\.(model|browser|packaging|clients)\.test/.test(path));
// The quick ones follow a message from the chat to the store and back.
const [slow, quick] = split(
  units,
  /^test\/(agents|app|cli|guards|persona|project|style|transfer)\/|\/terminal'|\basyncProperty\(/,
);
const browsers = TEST_FILES.filter((path) => path.endsWith('.browser.test.ts'));
const [withModel, scripted] = split(browsers, /\b(testHost|ensureOllama)\(/);

// The limits only end a hang.
const short = { testTimeout: MINUTE, hookTimeout: MINUTE };
const long = { testTimeout: 10 * MINUTE, hookTimeout: 10 * MINUTE };

// Ollama answers one request at a time, and crawls on a shared core.
const steady = {
  ...long,
  maxWorkers: 1,
  sequence: { groupOrder: 1 },
  globalSetup: 'scripts/test/steady-ollama.mjs',
};

const project = (name, include, options) => ({ extends: true, test: { name, include, ...options } });

/** Loading the core takes longer than most files' tests, so they share a process. A mocked module would stay mocked in it. */
function sharingProcesses(name, files, options) {
  const [mocking, sharing] = split(files, /\bvi\.(doM|m)ock\(/);
  return [project(name, sharing, { ...options, isolate: false }), project(`${name}-mocking`, mocking, options)];
}

export default defineConfig({
  plugins: [markdownAsText],
  test: {
    setupFiles: ['scripts/test/each-file.mjs'],
    env: memoryFolder() && { TMPDIR: memoryFolder() },
    // Vitest would leave a core free, which on two cores is half of them.
    maxWorkers: Math.min(availableParallelism(), 8),
    // Stages run side by side, so the default of a second is too little.
    expect: { poll: { timeout: MINUTE / 2 } },
    projects: [
      ...sharingProcesses('unit', quick, short),
      ...sharingProcesses('slow', slow, short),
      project('durability', ['test/durability/*.test.ts'], { ...long, globalSetup: 'test/durability/bundle.mjs' }),
      project('model', ['test/**/*.model.test.ts'], steady),
      project('browser', scripted, { ...long, isolate: false }),
      project('browser-model', withModel, steady),
      project('packaging', ['test/**/*.packaging.test.ts'], long),
      project('clients', ['test/**/*.clients.test.ts'], long),
    ],
  },
});
