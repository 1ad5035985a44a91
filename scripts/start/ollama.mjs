import { homedir, totalmem } from 'node:os';
import { join } from 'node:path';
import { Ollama } from 'ollama';
import { require as requireTypeScript } from 'tsx/cjs/api';
import { ensureModel } from '../setup/models.mjs';
import { startOllama } from '../setup/ollama.mjs';
import { answers } from '../setup/processes.mjs';
import { findOnPath } from '../setup/programs.mjs';
import { announce } from '../setup/report.mjs';

const { parseHost } = requireTypeScript('../../src/models/host.ts', import.meta.url);
const { DEFAULT_MODEL } = requireTypeScript('../../src/models/model-choice.ts', import.meta.url);

const IMPORTABLE_MODEL = 'smollm2:1.7b';

// The model also extracts after every turn, so a very large one would keep the next reply waiting.
const LARGEST_BYTES = Math.min(totalmem() / 2, 10e9);

/** The user's running Ollama, else one started here, which then comes with `stop`. */
export async function findOrStartOllama() {
  const host = parseHost('').href.replace(/\/$/, '');
  if (await answers(`${host}/api/version`)) {
    announce(`Using the Ollama at ${host}`);
    return { host };
  }
  announce('Starting Ollama');
  const usersModels = process.env.OLLAMA_MODELS ?? join(homedir(), '.ollama', 'models');
  return startOllama(findOnPath('ollama') ? { models: usersModels } : {});
}

/** The largest suitable model that the user has, else one to download. */
export async function chooseModel(host) {
  const ollama = new Ollama({ host });
  const { models } = await ollama.list();
  for (const { name } of models.filter(isSuitable).sort((a, b) => b.size - a.size)) {
    const { capabilities } = await ollama.show({ model: name });
    if (capabilities?.includes('completion')) return name;
  }
  try {
    await ensureModel(host, DEFAULT_MODEL);
    return DEFAULT_MODEL;
  } catch (error) {
    console.log(`  ${error.message}\n  Using ${IMPORTABLE_MODEL} instead.`);
    return IMPORTABLE_MODEL;
  }
}

function isSuitable({ name, remote_host, size, details }) {
  const isLocal = !remote_host && !/[:-]cloud$/.test(name);
  const hasBillionsOfParameters = /B$/.test(details.parameter_size);
  return isLocal && hasBillionsOfParameters && size <= LARGEST_BYTES;
}
