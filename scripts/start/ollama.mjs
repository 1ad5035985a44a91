import { homedir, totalmem } from 'node:os';
import { join } from 'node:path';
import { Ollama } from 'ollama';
import { ensureModel } from '../setup/models.mjs';
import { startOllama } from '../setup/ollama.mjs';
import { answers } from '../setup/processes.mjs';
import { findOnPath } from '../setup/programs.mjs';
import { announce } from '../setup/report.mjs';

const DEFAULT_MODEL = 'qwen3:1.7b';
const IMPORTABLE_MODEL = 'smollm2:1.7b';

// The model also extracts after every turn, so a very large one would keep the next reply waiting.
const LARGEST_BYTES = Math.min(totalmem() / 2, 10e9);

/** The user's running Ollama, else one started here, which then comes with `stop`. */
export async function findOrStartOllama() {
  const host = hostUrl(process.env.OLLAMA_HOST);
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

/** OLLAMA_HOST may leave out the scheme, the name or the port, and may be an address to listen on. */
function hostUrl(value) {
  const address = (value?.trim() || '127.0.0.1').replace(/^:/, '127.0.0.1:');
  const hasScheme = address.includes('://');
  const url = new URL(hasScheme ? address : `http://${address}`);
  if (!hasScheme && !/:\d+/.test(address.replace(/\[.*\]/, ''))) url.port = '11434';
  if (['0.0.0.0', '[::]'].includes(url.hostname)) url.hostname = '127.0.0.1';
  return url.href.replace(/\/$/, '');
}
