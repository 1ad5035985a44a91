import picomatch from 'picomatch';
import type { Fact } from './fact';
import { isFile, tidy } from './path-names';

type Matcher = (path: string) => boolean;

// A pattern may come from anyone's repository, and each wildcard or choice multiplies the work of a match that fails.
const MOST_WILDCARDS = 4;
const MOST_BRACES = 2;
const MOST_CHOICES = 12;
const DEEPEST_PATH = 24;
const LONGEST_PATH = 300;

const compiled = new WeakMap<readonly Fact[], Map<string, Matcher>>();

/** Those of the facts that hold for one of these files or folders. */
export function factsForPaths(facts: readonly Fact[], paths: readonly string[]): Fact[] {
  if (paths.length === 0) return [];
  const matchers = compiled.get(facts) ?? new Map<string, Matcher>();
  compiled.set(facts, matchers);
  // The rules of one file share their patterns.
  const verdicts = new Map<string, boolean>();
  const isTouched = (pattern: string): boolean => {
    const matches = matchers.get(pattern) ?? matcherOf(pattern);
    const verdict = verdicts.get(pattern) ?? paths.some(matches);
    matchers.set(pattern, matches);
    verdicts.set(pattern, verdict);
    return verdict;
  };
  return facts.filter((fact) => fact.paths?.some(isTouched));
}

/**
 * A path is seldom written from the same folder as the pattern: a project may be opened at a subfolder, and a message
 * has a whole path or only its end. So the pattern may start at any depth, and the path partway through the pattern.
 */
export function matcherOf(written: string): Matcher {
  // An exception to the other patterns. The rule's words still name it.
  if (written.startsWith('!')) return () => false;
  const parts = partsOf(written.replace(/\/$/, '/**'));
  const firstWild = parts.findIndex((part) => /[*?{[]/.test(part));
  const base = firstWild < 0 ? parts : parts.slice(0, firstWild);
  const tail = parts.slice(base.length).join('/');
  // Without a wildcard, it is a file or a whole folder.
  const matchesTail = tail && tail !== '**' && isCheap(tail) ? globOf(tail) : () => true;
  return (given) => {
    const path = partsOf(given.slice(-LONGEST_PATH)).slice(-DEEPEST_PATH);
    const isFolder = !isFile(path.at(-1) ?? '');
    if (base.length === 0) return path.some((_, start) => matchesTail(path.slice(start).join('/')));
    // Where the base's first part would stand in the path.
    for (let shift = 1 - base.length; shift < path.length; shift++) {
      if (!base.every((part, at) => (path[shift + at] ?? part) === part)) continue;
      const below = path.slice(shift + base.length).join('/');
      // A folder that holds the place counts only if both are written from the same start.
      if (shift + base.length > path.length ? shift === 0 : !below || matchesTail(below)) return true;
      if (below && isFolder && tail.startsWith('**')) return true;
    }
    return false;
  };
}

function partsOf(path: string): string[] {
  return tidy(path).toLowerCase().split('/').filter(Boolean);
}

/** A pattern that is not stands for its whole folder. */
function isCheap(glob: string): boolean {
  const amount = (marks: RegExp, text = glob): number => text.match(marks)?.length ?? 0;
  const isCrowded = glob.split('/').some((part) => amount(/\*+/g, part) > 2);
  const hasFewChoices = amount(/\{/g) <= MOST_BRACES && amount(/,/g) < MOST_CHOICES;
  return glob.length <= LONGEST_PATH && !isCrowded && amount(/\*+/g) <= MOST_WILDCARDS && hasFewChoices;
}

/** picomatch would pass brackets, bars and pluses on to its regular expression. In a path they are plain characters. */
function globOf(glob: string): Matcher {
  const isMatch = picomatch(glob.replace(/[()|+]/g, '\\$&'), { dot: true, noextglob: true, nonegate: true });
  return (path) => isMatch(path);
}
