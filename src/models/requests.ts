import { availableParallelism } from 'node:os';
import { MINUTE } from '../base/time';
import { destinationOf } from './host';

/** Longer than Ollama's five minutes: a pause to think should not cost a reload and a cold cache. */
export const KEEP_ALIVE_MS = 30 * MINUTE;
export const KEEP_ALIVE = `${KEEP_ALIVE_MS / MINUTE}m`;

/** Every client sends the same options, since any other would have Ollama load the model again. */
export function embeddingRequest(
  host: URL,
  model: string,
  texts: readonly string[],
): { model: string; input: string[]; keep_alive: string; options: { num_thread?: number } } {
  // A message is embedded while the tagger reads it. On two cores, Ollama's two threads then stall waiting for each other.
  const sharesTwoCores = destinationOf(host, { name: model }).isLocal && availableParallelism() <= 2;
  return { model, input: [...texts], keep_alive: KEEP_ALIVE, options: sharesTwoCores ? { num_thread: 1 } : {} };
}
