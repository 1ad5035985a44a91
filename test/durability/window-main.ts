// One window in a process of its own, driven by `window-process.ts`.
import { fileOperations } from './file-operations';
import { randomUUID } from 'node:crypto';
import { relative, sep } from 'node:path';
import { createSunwell, parseSettings } from '../../src/app';
import { tagger } from './story';

const { storage, folder, settings, secrets, time } = JSON.parse(process.argv[2]);
const stored = new Map(secrets);
const aheadMs = time - Date.now();
const sunwell = createSunwell(
  {
    storage,
    workspace: { uri: `file://${folder}` },
    secrets: { get: async (key) => stored.get(key), store: async (key, value) => void stored.set(key, value) },
    installation: process.cwd(),
    settings: () => parseSettings(settings),
    log: () => {},
  },
  { tagger, clock: { now: () => new Date(Date.now() + aheadMs), newId: randomUUID } },
);
sunwell.onChange((change) => process.send({ event: 'change', change }));

/** As `write-rest users/default/facts.json.tmp #2`, with no part that differs from run to run. */
const operations = [];
const methods = {
  ...sunwell,
  async say(session, text) {
    for await (const event of sunwell.runTurn(session, { text }, new AbortController().signal)) {
      if (event.type === 'accepted') process.send({ event: 'accepted', text });
      if (event.problem) throw new Error(event.problem.message);
    }
  },
  /** Sends itself `signal` just before the operation that is named `point`. */
  arm(signal, point) {
    fileOperations.before = (name, path) => {
      const kind = `${name} ${relative(storage, path).replaceAll(sep, '/')} #`
        .replace(/\.tmp-\w+/, '.tmp')
        .replace(/\.lock\/\w+/, '.lock/claim');
      operations.push(kind + (operations.filter((earlier) => earlier.startsWith(kind)).length + 1));
      if (operations.at(-1) !== point) return;
      process.send({ event: 'struck' });
      process.kill(process.pid, signal);
    };
  },
  operations: () => operations,
};

process.on('message', async ({ id, method, args }) => {
  try {
    process.send({ event: id, value: await methods[method](...args) });
  } catch (error) {
    process.send({ event: id, error: error.message });
  }
});
process.on('disconnect', () => process.exit());
