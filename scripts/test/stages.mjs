import { join } from 'node:path';
import { ensureModel, runSunwellSetup, TEST_MODELS } from '../setup/models.mjs';
import { startOllama } from '../setup/ollama.mjs';
import { root } from '../setup/paths.mjs';
import { answers, run } from '../setup/processes.mjs';
import { ensureCodeServer, requireChromium } from '../setup/programs.mjs';
import { build, packageExtension } from '../setup/project.mjs';
import { ensurePythonCheckers } from '../setup/python.mjs';
import { SetupError } from '../setup/report.mjs';
import { runHostSuite } from './host.mjs';
import { runVitest } from './vitest.mjs';

/** In the order in which they run. Each rejects, or resolves to nothing or to `{ passed, failures }`. */
export const STAGES = {
  format: () => runTool('prettier', '--check', '.'),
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
    await ensureCodeServer();
    await readySunwell();
    await packageExtension();
    return runVitest('browser', filter);
  },
  async packaging({ filter }) {
    await readySunwell();
    return runVitest('packaging', filter);
  },
};

let ready;
let ownOllama;

export async function stopServices() {
  await ownOllama?.stop();
}

/** Builds, and readies Ollama, the models and the encoder: once, for the first stage that needs them. */
function readySunwell() {
  ready ??= (async () => {
    await build();
    if (!process.env.SUNWELL_TEST_HOST) {
      ownOllama = await startOllama();
      process.env.SUNWELL_TEST_HOST = ownOllama.host;
    }
    const host = process.env.SUNWELL_TEST_HOST;
    if (!(await answers(`${host}/api/version`)))
      throw new SetupError(`No Ollama answers at SUNWELL_TEST_HOST, ${host}.`);
    for (const model of TEST_MODELS) await ensureModel(host, model);
    await runSunwellSetup(host, 'smollm2:1.7b');
  })();
  return ready;
}

function runTool(tool, ...args) {
  return run(join(root, 'node_modules', '.bin', tool), args);
}
