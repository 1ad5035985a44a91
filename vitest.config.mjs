import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;

const markdownAsText = {
  name: 'markdown-as-text',
  transform: (text, id) => (id.endsWith('.md') ? `export default ${JSON.stringify(text)};` : undefined),
};

// These share one Ollama, which answers one request at a time. The limits only end a hang.
const serial = { fileParallelism: false, testTimeout: 10 * MINUTE, hookTimeout: 10 * MINUTE };

const project = (name, include, options) => ({ extends: true, test: { name, include: [include], ...options } });

export default defineConfig({
  plugins: [markdownAsText],
  test: {
    projects: [
      project('unit', 'test/**/*.test.ts', {
        exclude: ['test/**/*.{model,browser,packaging}.test.ts'],
        testTimeout: MINUTE,
        hookTimeout: MINUTE,
      }),
      project('model', 'test/**/*.model.test.ts', serial),
      project('browser', 'test/browser/*.browser.test.ts', serial),
      project('packaging', 'test/**/*.packaging.test.ts', serial),
    ],
  },
});
