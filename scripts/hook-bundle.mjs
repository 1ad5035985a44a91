// A hook starts anew with every prompt, so whatever its bundle runs on loading is paid for each time.
import { resolve } from 'node:path';

/** Packages that most runs never call, and what the source takes from each. */
const LAZY = {
  yaml: ['parse', 'parseDocument'],
  'chrono-node/en': ['parseDate'],
  atomically: ['writeFile'],
};
const LAZY_DEFAULTS = {
  picomatch: '(...all) => load()(...all)',
  json5: '{ parse: (...all) => (load().default ?? load()).parse(...all) }',
};

export const quickToLoad = {
  name: 'quick-to-load',
  setup(build) {
    // zod offers its messages in fifty languages through the object that all code imports.
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: '' }));

    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      resolveDir: resolve('.'),
      contents: [
        `const load = () => require(${JSON.stringify(path)});`,
        ...(LAZY[path] ?? []).map((name) => `export const ${name} = (...all) => load().${name}(...all);`),
        ...(LAZY_DEFAULTS[path] ? [`export default ${LAZY_DEFAULTS[path]};`] : []),
      ].join('\n'),
    }));

    // A module of which the hook uses nothing is left out, with whatever it would have built on loading.
    build.onResolve({ filter: /./ }, async ({ path, importer, pluginData, kind, resolveDir }) => {
      if (pluginData || !importer.startsWith(resolve('src'))) return undefined;
      if (path in LAZY || path in LAZY_DEFAULTS) return { path, namespace: 'lazy', sideEffects: false };
      return { ...(await build.resolve(path, { kind, resolveDir, pluginData: true })), sideEffects: false };
    });
  },
};
