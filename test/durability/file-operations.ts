// Import this before the core, whose libraries take hold of the functions of `fs` as they load.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

/**
 * Set `before` to be told of each operation that changes the disk, as `(name, path)`; it may throw in its place.
 * A write is two: `write`, and `write-rest` once half of it is on the disk.
 */
export const fileOperations = { before: undefined };

const paths = new Map();
const announce = (name, path) => path && fileOperations.before?.(name, String(path));

function wrap(owner, name, around) {
  // A proxy keeps the hidden properties by which `promisify` knows the function.
  owner[name] = new Proxy(owner[name], { apply: (real, self, args) => around(real.bind(self), args) });
}

/** For a function that takes a callback last. */
function attempt(args, work) {
  try {
    work();
  } catch (error) {
    process.nextTick(args.at(-1), error);
  }
}

for (const name of ['mkdir', 'rmdir', 'rm']) {
  wrap(fs.promises, name, async (real, args) => {
    const isIdle = name === 'mkdir' ? fs.existsSync(args[0]) : !fs.existsSync(args[0]);
    if (!isIdle) announce(name, args[0]);
    return real(...args);
  });
}

wrap(fs, 'rename', (real, args) => attempt(args, () => (announce('rename', args[1]), real(...args))));

wrap(fs, 'open', (real, args) => {
  const [path, flags] = args;
  attempt(args, () => {
    if (flags === 'w') announce('create', path);
    real(...args.slice(0, -1), (error, descriptor) => {
      paths.set(descriptor, flags === 'w' ? path : undefined);
      args.at(-1)(error, descriptor);
    });
  });
});

const halved = new Set();
wrap(fs, 'write', (real, args) => {
  const [descriptor, data, offset] = args;
  const path = paths.get(descriptor);
  if (!path || !fileOperations.before) return real(...args);
  // A short count and no error is what a real disk gives as it fills up.
  attempt(args, () => {
    const bytes = typeof data === 'string' ? Buffer.from(data) : data.subarray(offset);
    const isRest = halved.delete(path);
    announce(isRest ? 'write-rest' : 'write', path);
    if (!isRest) halved.add(path);
    const written = fs.writeSync(descriptor, bytes, 0, isRest ? bytes.length : bytes.length >> 1);
    process.nextTick(args.at(-1), null, written, data);
  });
});

wrap(fs.promises, 'open', async (real, args) => {
  const handle = await real(...args);
  wrap(handle, 'appendFile', async (append, [text]) => {
    if (!fileOperations.before) return append(text);
    const bytes = Buffer.from(text);
    announce('write', args[0]);
    fs.writeSync(handle.fd, bytes.subarray(0, bytes.length >> 1));
    announce('write-rest', args[0]);
    fs.writeSync(handle.fd, bytes.subarray(bytes.length >> 1));
  });
  return handle;
});

syncBuiltinESMExports();
