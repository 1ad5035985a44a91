import { join } from 'node:path';
import { holdsSecrets } from '../base/secret-files';
import { contentOf, filesUnder, isFolder, isIgnored, linesOf, type ProjectPath, projectPath } from './files';
import { Git } from './git';
import { machineMade } from './machine-made';
import { isInside, type Project } from './project';
import { withoutSecrets } from './secrets';

const MOST_NAMES = 10;
const MOST_MATCHES = 30;
const MOST_MATCHES_A_FILE = 6;
const MOST_BINARIES_TRIED = 300;
const MOST_OUTPUT_BYTES = 2 ** 20;
/** A longer line is minified code or data. */
const LONGEST_LINE = 2000;
const CHARACTERS_AROUND_MATCH = 80;

/** The files whose names hold a text, then the lines that do, as `file:line: text`. Letter case does not count. */
export async function search(
  project: Project,
  query: string,
  places: readonly ProjectPath[],
  signal: AbortSignal,
): Promise<string> {
  const wanted = query.toLowerCase();
  const names: string[] = [];
  const matches: string[] = [];
  let isPartial = false;
  for (const place of places) {
    const { root, path: within } = place;
    const nameOf = (path: string): string => projectPath(project, root, path).name;
    const files = (await isFolder(place)) ? await filesUnder(place, signal) : [];
    const named = files.filter((path) => path.toLowerCase().includes(wanted) && !machineMade(path));
    names.push(...named.slice(0, MOST_NAMES + 1).map(nameOf));

    const git = await Git.open(root, signal);
    const scope = [git.isRepository ? '--untracked' : '--no-index', '--exclude-standard'];
    const words = ['grep', ...scope, '--no-textconv', '--no-color', '-FIinz', '-e', query, '--', within || '.'];
    const { text, isCut } = await git.run(words, MOST_OUTPUT_BYTES);
    isPartial ||= isCut;
    const seen = new Map<string, number>();
    const plain = new Set(await git.list(['grep', ...scope, '--no-color', '-Ilz', '-e', '', '--', within || '.']));
    const searched = (await isFolder(place)) || (await isIgnored(place, signal)) ? files : [within];
    const others = searched.filter((path) => !plain.has(path));
    for (const row of [...text.split('\n').slice(0, -1), ...(await wideRows(root, others, wanted))]) {
      const [path = '', number, line = ''] = row.split('\0');
      if (line.length > LONGEST_LINE || holdsSecrets(path) || machineMade(path)) continue;
      const earlier = seen.get(path) ?? 0;
      seen.set(path, earlier + 1);
      const isOver = matches.length >= MOST_MATCHES || (earlier >= MOST_MATCHES_A_FILE && path !== within);
      isPartial ||= isOver;
      if (isOver || !(await isInside(root, join(root, path)).catch(() => false))) continue;
      const shown = (await withoutSecrets(line)).trim();
      // Sought again, or a secret could be spelled out by which queries match.
      const at = shown.toLowerCase().indexOf(wanted);
      const excerpt = shown.slice(
        Math.max(0, at - CHARACTERS_AROUND_MATCH),
        at + query.length + CHARACTERS_AROUND_MATCH,
      );
      if (at >= 0) matches.push(`${nameOf(path)}:${number}: ${excerpt}`);
    }
  }
  const more = isPartial || names.length > MOST_NAMES ? ['[there is more: narrow the query or give a path]'] : [];
  return [...names.slice(0, MOST_NAMES), ...matches, ...more].join('\n') || 'Nothing matches.';
}

/** Git takes UTF-16 for binary, so the files that it passed over are read here. The rows are in its format. */
async function wideRows(root: string, paths: readonly string[], wanted: string): Promise<string[]> {
  const rows: string[][] = [];
  for (const path of paths.filter((one) => !machineMade(one)).slice(0, MOST_BINARIES_TRIED)) {
    const content = await contentOf({ root, path, name: path });
    const lines = 'text' in content ? linesOf(content.text) : [];
    rows.push(
      lines.flatMap((line, index) => (line.toLowerCase().includes(wanted) ? `${path}\0${index + 1}\0${line}` : [])),
    );
  }
  return rows.flat();
}
