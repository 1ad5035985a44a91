import type { Problem } from '../../base/problem';
import type { Settled } from '../../protocol/webview-channel';

/** Resolves when the host has dealt with a request: to the problem, if there was one. */
export type Outcome = Promise<Problem | undefined>;

export interface Channel<Request, Update> {
  ask: (request: Request) => Outcome;
  /** Returns a function that unsubscribes. */
  listen: (listener: (update: Update) => void) => () => void;
}

export const editor = acquireVsCodeApi();

export function connect<Request, Update extends { type: string }>(): Channel<Request, Update> {
  const waiting = new Map<number, (problem: Problem | undefined) => void>();
  const listeners = new Set<(update: Update) => void>();
  // Not from 0, or the answer to a request from before the page reloaded would be taken for a new one's.
  let lastId = Date.now();

  window.addEventListener('message', ({ data }: MessageEvent<Update | Settled>) => {
    if (!isSettled(data)) return listeners.forEach((listener) => listener(data));
    waiting.get(data.id)?.(data.problem);
    waiting.delete(data.id);
  });

  return {
    ask: (request) =>
      new Promise((resolve) => {
        waiting.set(++lastId, resolve);
        editor.postMessage({ id: lastId, request });
      }),
    listen(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

function isSettled(message: { type: string }): message is Settled {
  return message.type === 'settled';
}
