import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[cs]e|notice|copying|third-?party-?notices)/i;

/** The licence texts of the packages that the bundled files `inputs` come from. */
export async function thirdPartyNotices(inputs) {
  // esbuild lists a module that it left out as "(disabled):PATH".
  const bundled = inputs.filter((input) => !input.startsWith('(disabled):'));
  const folders = new Set(bundled.flatMap((input) => PACKAGE_FOLDER.exec(input)?.[0] ?? []));
  const notices = await Promise.all([...folders].sort().map(noticeOf));
  return ['Sunwell includes the following packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`) + '\n';
}

async function noticeOf(folder) {
  const { name, version, license } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  const entries = await readdir(folder, { withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && NOTICE_FILE.test(entry.name));
  const texts = await Promise.all(files.map((file) => readFile(join(folder, file.name), 'utf8')));
  return [`${name} ${version} (${license})`, ...texts.map((text) => text.trim())].join('\n\n');
}
