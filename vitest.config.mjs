import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;

const markdownAsText = {
  name: 'markdown-as-text',
  transform: (text, id) => (id.endsWith('.md') ? `export default ${JSON.stringify(text)};` : undefined),
};

// These share one Ollama, which answers one request at a time. The limits only end a hang.
const serial = { fileParallelism: false, testTimeout: 10 * MINUTE, hookTimeout: 10 * MINUTE };

const steady = { ...serial, globalSetup: 'scripts/test/steady-ollama.mjs' };

const project = (name, include, options) => ({ extends: true, test: { name, include: [include], ...options } });

export default defineConfig({
  plugins: [markdownAsText],
  test: {
    setupFiles: ['scripts/test/empty-data-folder.mjs'],
    // Stages run side by side, so the default of a second is too little.
    expect: { poll: { timeout: MINUTE / 2 } },
    projects: [
      project('unit', 'test/**/*.test.ts', {
        exclude: ['test/**/*.{model,browser,packaging}.test.ts', 'test/durability/**'],
        testTimeout: MINUTE,
        hookTimeout: MINUTE,
      }),
      // One file at a time: each keeps the cores busy with processes of its own.
      project('durability', 'test/durability/*.test.ts', { ...serial, globalSetup: 'test/durability/bundle.mjs' }),
      project('model', 'test/**/*.model.test.ts', steady),
      project('browser', 'test/browser/*.browser.test.ts', steady),
      project('packaging', 'test/**/*.packaging.test.ts', serial),
    ],
  },
});
