import { setFlagsFromString } from 'node:v8';
import { messageOf } from '../../base/problem';
import { compare, tag } from './inference';
import type { Call, Reply, Request, Result, WorkerOptions } from './messages';
import { loadNetwork, type Network } from './network';

// Garbage here dies young, and V8 would otherwise grow the space for it to 32 MB.
setFlagsFromString('--semi-space-growth-factor=1');

const WARM_UP_RUNS = 5;

const loading = load(JSON.parse(process.argv[2] ?? '') as WorkerOptions);
loading.catch(fail);

process.on('message', ({ id, request }: Call) => {
  answer(request).then((result) => send({ id, result }), fail);
});
process.on('disconnect', () => process.exit());
// Ctrl+C reaches every process of the terminal, and what it means is for the command line to decide.
process.on('SIGINT', () => undefined);

/** The first runs are several times slower than the rest, and no reply should wait for them. */
async function load({ weightsFolder }: WorkerOptions): Promise<Network> {
  const network = await loadNetwork(weightsFolder);
  for (let run = 0; run < WARM_UP_RUNS; run++) await tag(network, 'I use tabs. '.repeat(run + 1), {});
  return network;
}

async function answer(request: Request): Promise<Result> {
  const network = await loading;
  switch (request.kind) {
    case 'load':
      return network.runtime;
    case 'tag':
      return tag(network, request.text, request);
    case 'compare':
      return compare(network, request.earlier, request.later);
  }
}

function fail(error: unknown): void {
  send({ failure: messageOf(error) });
}

function send(reply: Reply): void {
  process.send?.(reply);
}
