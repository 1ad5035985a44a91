import * as esbuild from 'esbuild';
import { expect, test } from 'vitest';
import { inRepository } from '../../scripts/manifest';

test.each(['chat', 'sidebar'])('the %s webview bundles no schemas', async (name) => {
  const { metafile } = await esbuild.build({
    absWorkingDir: inRepository(''),
    entryPoints: [`src/webview/${name}/main.tsx`],
    bundle: true,
    packages: 'external',
    external: ['*.css'],
    write: false,
    metafile: true,
  });
  const libraries = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  expect(libraries).toContain('preact/hooks');
  expect(libraries).not.toContain('zod');
});

test('activation loads no library, no part of the core and none of the slow modules of Node', async () => {
  // With splitting, the entry and the chunks that it imports statically are what runs at activation.
  const { metafile } = await esbuild.build({
    absWorkingDir: inRepository(''),
    entryPoints: ['src/extension.ts'],
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    external: ['vscode', '../app'],
    outdir: 'out',
    write: false,
    metafile: true,
  });
  const loaded = (path) => {
    const { inputs = {}, imports = [] } = metafile.outputs[path] ?? {};
    const eager = imports.filter(({ kind }) => kind !== 'dynamic-import');
    return [path, ...Object.keys(inputs), ...eager.flatMap((chunk) => loaded(chunk.path))];
  };

  const modules = loaded('out/extension.js');
  expect(modules).toContain('src/vscode/participant.ts');
  const slow = /node_modules|^\.\.\/app|^src\/(?!extension|vscode|protocol|base)|^(node:)?(crypto|https?|net)$/;
  expect(modules.filter((name) => slow.test(name))).toEqual([]);
});
