// Packs the built extension into sunwell.vsix.
import { rm, stat } from 'node:fs/promises';
import { createVSIX } from '@vscode/vsce';
import { root, vsix } from './setup/paths.mjs';
import { main, SetupError } from './setup/report.mjs';

const LIMIT_MB = 20;

await main(async () => {
  await createVSIX({
    cwd: root,
    packagePath: vsix,
    dependencies: false,
    // With no repository URL, there is nothing to rewrite the README's links to.
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  const megabytes = (await stat(vsix)).size / 1e6;
  if (megabytes > LIMIT_MB) {
    await rm(vsix);
    throw new SetupError(`The VSIX is ${megabytes.toFixed(1)} MB, and the limit is ${LIMIT_MB} MB.`);
  }
});
