import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { inject, onTestFinished } from 'vitest';
import { PROJECT } from './story';

/** Opens a window on a `machine` as a real process. `call` runs one of its methods, and rejects if it dies first. */
export function startWindow({ storage, ollama, secrets, clock }, settings = {}, folder = PROJECT) {
  const options = {
    storage,
    folder,
    settings: { host: ollama.host, ...settings },
    secrets: [...secrets],
    time: clock.now().getTime(),
  };
  const child = fork(inject('windowProgram'), [JSON.stringify(options)], { execArgv: [] });
  const events = new EventEmitter().setMaxListeners(0);
  child.on('message', (message) => events.emit(message.event, message));
  const ended = once(child, 'close').then(([, signal]) => signal);
  const kill = () => (child.kill('SIGKILL'), ended);
  onTestFinished(kill);

  async function call(method, ...args) {
    const id = randomUUID();
    // A process that has died takes no message, which `ended` then says.
    child.send({ id, method, args }, () => {});
    const died = ended.then((signal) => [{ error: `The window ended with ${signal}.` }]);
    const [{ value, error }] = await Promise.race([once(events, id), died]);
    if (error) throw new Error(error);
    return value;
  }
  return { call, events, ended, kill, wake: () => child.kill('SIGCONT') };
}
