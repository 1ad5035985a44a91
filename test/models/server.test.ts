import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { parseHost } from '../../src/models/host';
import { OllamaServer } from '../../src/models/ollama-server';
import { Scheduler } from '../../src/models/scheduler';

const { signal } = new AbortController();

async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return `127.0.0.1:${server.address().port}`;
}
const installed = (address) => new OllamaServer(parseHost(address)).installed(signal);

test.each([
  [401, '{"error": "who are you?"}', 'HTTP 401'],
  [200, '<html>', 'no JSON'],
])('a server that answers %i %j is not taken for a stopped Ollama', async (status, body, cause) => {
  const address = await serve((_, response) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(body),
  );
  await expect(installed(address)).rejects.toMatchObject({
    problem: { message: expect.stringContaining(cause), fix: { kind: 'open-settings' } },
  });
});

test('a login and a path in the address reach a proxy', async () => {
  const seen = [];
  const address = await serve(({ url, headers }, response) => {
    seen.push(url, atob(headers.authorization.replace('Basic ', '')));
    response.end('{"models": []}');
  });
  expect(await installed(`http://dana:a%40b@${address}/ollama/`)).toEqual([]);
  expect(seen).toEqual(['/ollama/api/tags', 'dana:a@b']);
});

test('a redirect is not followed', async () => {
  const seen = [];
  const address = await serve(
    ({ url }, response) => (seen.push(url), response.writeHead(307, { location: '/elsewhere' }).end()),
  );
  await expect(installed(address)).rejects.toThrow();
  expect(seen).toEqual(['/api/tags']);
});

test('background work waits for the last reply, and can be stopped while it waits', async () => {
  const scheduler = new Scheduler();
  const [endFirst, endSecond] = [scheduler.beginReply(), scheduler.beginReply()];
  const order = [];
  const stop = new AbortController();
  const working = scheduler.inBackground(async () => order.push('work'), signal);
  const stopped = scheduler.inBackground(async () => order.push('stopped work'), stop.signal);
  endFirst();
  stop.abort();
  await expect(stopped).rejects.toMatchObject({ name: 'AbortError' });
  order.push('last reply');
  endSecond();
  await working;
  expect(order).toEqual(['last reply', 'work']);
});
