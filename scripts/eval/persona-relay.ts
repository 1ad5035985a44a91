import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export const REPLY_TOKENS = 72;

export interface Relay {
  host: string;
  /** For the replies from now on, so that each turn has the same luck in every arm. */
  seed: number;
  /** How many replies have run into the cap. */
  cut: number;
  stop(): void;
}

/** Passes requests on to the real Ollama, with a cap on each reply and a seed. Sampling is otherwise what users get. */
export async function startRelay(target: string): Promise<Relay> {
  async function pass(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const sent = await text(request);
    const chat =
      request.url === '/api/chat' && (JSON.parse(sent) as { format?: object; options?: { num_predict?: number } });
    const isReply = chat && !chat.format && (chat.options?.num_predict ?? 0) > REPLY_TOKENS;
    const options = isReply && { ...chat.options, num_predict: REPLY_TOKENS, seed: relay.seed };
    const body = options ? JSON.stringify({ ...chat, options }) : sent || undefined;
    const answer = await fetch(`${target}${request.url}`, { method: request.method, body });
    const received = await answer.text();
    if (isReply && received.includes('"done_reason":"length"')) relay.cut++;
    response.writeHead(answer.status, { 'content-type': 'application/json' }).end(received);
  }
  const server = createServer((request, response) => void pass(request, response).catch(() => response.destroy()));
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const relay: Relay = {
    host: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    seed: 1,
    cut: 0,
    stop: () => void server.close().closeAllConnections(),
  };
  return relay;
}
