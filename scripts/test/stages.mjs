import { join } from 'node:path';
import { root } from '../setup/paths.mjs';
import { run } from '../setup/processes.mjs';
import { requireChromium } from '../setup/programs.mjs';
import { packageExtension } from '../setup/project.mjs';
import { ensurePythonCheckers } from '../setup/python.mjs';
import { runHostSuite } from './host.mjs';
import { readyBuild, readyEditor, readyEmbedder, readySunwell } from './services.mjs';
import { runVitest } from './vitest.mjs';

/** These keep one core busy and generate no text, so they run two at a time. The longest come first. */
export const SIDE_BY_SIDE = ['unit', 'durability', 'packaging', 'lint', 'python', 'types', 'format', 'imports'];

/** What the other stages download, which starts at once. They run one at a time: Ollama crawls on a shared core. */
export const DOWNLOADS = { model: [readySunwell], host: [readySunwell], browser: [readySunwell, readyEditor] };

/** In the order of the summary. Each rejects, or resolves to nothing or to `{ passed, failures }`. */
export const STAGES = {
  format: () => runTool('prettier', '--check', '.', '!.cache/**'),
  lint: () => runTool('eslint', '--max-warnings', '0', '.'),
  async types() {
    await runTool('tsc', '--project', 'tsconfig.json');
    await runTool('tsc', '--project', 'src/webview/tsconfig.json');
  },
  imports: () => runTool('depcruise', 'src'),
  async python() {
    const python = await ensurePythonCheckers();
    const inTraining = { cwd: join(root, 'training') };
    await run(python, ['-m', 'ruff', 'check', '.'], inTraining);
    await run(python, ['-m', 'ruff', 'format', '--check', '.'], inTraining);
    await run(python, ['-m', 'mypy', '.'], inTraining);
  },
  unit: ({ filter }) => runVitest('unit', filter),
  durability: ({ filter }) => runVitest('durability', filter),
  async model({ filter }) {
    await readySunwell();
    return runVitest('model', filter);
  },
  async host() {
    await readySunwell();
    return runHostSuite();
  },
  async browser({ filter }) {
    requireChromium();
    await readyEditor();
    await readySunwell();
    await packageExtension();
    return runVitest('browser', filter);
  },
  async packaging({ filter }) {
    await readyBuild();
    await readyEmbedder();
    return runVitest('packaging', filter);
  },
};

function runTool(tool, ...args) {
  return run(join(root, 'node_modules', '.bin', tool), args);
}
