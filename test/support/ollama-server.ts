import { startOllama } from '../../scripts/setup/ollama.mjs';

export interface OllamaServer {
  host: string;
  port: number;
  stop(): Promise<void>;
}

export { freePort } from '../../scripts/setup/processes.mjs';

/**
 * Starts a real Ollama over the cached models, for tests that stop it and bring it back on the same port. Give
 * `models` an empty folder for an Ollama that has none.
 */
export function startOllamaServer(options: { port?: number; models?: string } = {}): Promise<OllamaServer> {
  return startOllama(options);
}

/** The Ollama that `npm test` shares among all tests. Model and browser tests get its replies repeatable and short. */
export function testHost(): string {
  const host = process.env.SUNWELL_TEST_HOST;
  if (!host) throw new Error('SUNWELL_TEST_HOST is not set. Run this test through npm test, which starts Ollama.');
  return host;
}
