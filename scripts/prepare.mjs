// npm runs this when it packs the project or installs it from a git URL.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './setup/paths.mjs';
import { build, ensureDependencies } from './setup/project.mjs';
import { main } from './setup/report.mjs';

await main(async () => {
  unlinkTemporaryClone();
  await ensureDependencies();
  await build();
});

/**
 * `npm install -g GIT_URL` prepares its temporary clone with a nested install that inherits -g. That turns the
 * package's global folder into a link to the clone, so the package would be unpacked there and deleted with it.
 */
function unlinkTemporaryClone() {
  const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  if (!isGitInstall) return;
  const folder = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(folder) || realpathSync(folder) !== realpathSync(root)) return;
  unlinkSync(folder);
  mkdirSync(folder);
}
