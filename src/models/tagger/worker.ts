import { parentPort, workerData } from 'node:worker_threads';
import { compare, tag } from './inference';
import type { Call, Folders, Reply, Request, Result } from './messages';
import { loadNetwork } from './network';

const loading = loadNetwork(workerData as Folders, __dirname);

parentPort?.on('message', ({ id, request }: Call) => {
  answer(request).then((result) => parentPort?.postMessage({ id, result } satisfies Reply), crash);
});

async function answer(request: Request): Promise<Result> {
  const network = await loading;
  switch (request.kind) {
    case 'load':
      return true;
    case 'tag':
      return tag(network, request.text, request.maxTokens);
    case 'compare':
      return compare(network, request.earlier, request.later);
  }
}

/** Throws outside any promise, since a host's `--unhandled-rejections` flag could let a rejection pass. */
function crash(error: unknown): void {
  setImmediate(() => {
    throw error;
  });
}
