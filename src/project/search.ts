import { join } from 'node:path';
import { holdsSecrets } from '../base/secret-files';
import { filesUnder, isFolder, type ProjectPath, projectPath } from './files';
import { Git } from './git';
import { machineMade } from './machine-made';
import { isInside, type Project } from './project';
import { withoutSecrets } from './secrets';

const MOST_NAMES = 10;
const MOST_MATCHES = 30;
const MOST_MATCHES_A_FILE = 6;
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
    for (const row of text.split('\n').slice(0, -1)) {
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
