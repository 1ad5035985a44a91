import { cachePath } from './paths.mjs';
import { freePort, startServer } from './processes.mjs';
import { ensureOllama } from './programs.mjs';

/** Starts an Ollama on loopback that cannot reach cloud models. Resolves to `{ host, port, exited, stop }`. */
export async function startOllama({ port, models = cachePath('models') } = {}) {
  const program = await ensureOllama();
  port = await freePort(port);
  const host = `http://127.0.0.1:${port}`;
  const server = await startServer(program, ['serve'], {
    url: `${host}/api/version`,
    // The tests use four models, and Ollama would keep only three loaded.
    env: {
      OLLAMA_MAX_LOADED_MODELS: '4',
      ...process.env,
      OLLAMA_HOST: host,
      OLLAMA_MODELS: models,
      OLLAMA_NO_CLOUD: '1',
    },
    log: cachePath('logs', `ollama-${port}.log`),
  });
  return { host, port, ...server };
}
