// Telling a path in prose from "and/or", "CI/CD" and "Node.js".

/** With one of these among its parts, "a/b" is a path even without a closing slash. */
const USUAL_FOLDER =
  /^(?:src|source|libs?|pkg|packages|apps?|services|modules|crates|cmd|internal|components|features|pages|routes|handlers|models|utils|tests?|__tests__|spec|e2e|docs?|scripts|tools|vendor|third_party|legacy|generated|migrations|infra|config|assets|public|examples|plugins|\.github)$/;
const EXTENSION = /[^/]\.[a-z][a-z\d]{0,9}$/i;
const FRAMEWORK = /^(?:node|next|nuxt|nest|vue|react|express|three|chart|d3)\.js$/i;
const CALLED_A_FOLDER = /^ (?:(?:sub)?folder|director(?:y|ies)|dir)s?\b/i;
/** They are written like paths. */
const NO_FILES = /^ (?:branch|route|endpoint|url|tag|import|topic)(?:e?s)?\b/i;

/** One word, or a stretch in backticks. A comma between braces is part of its word. */
const WORD = /`([^`\n]{1,300})`|((?:\{[^{}\s]{1,100}\}|\([\w-]{1,40}\)(?=\/)|[^\s,;:()<>"'“”‘’`])+)/y;
const JOINT = /^(?:,? (?:and|or) |, )(?:(?:in|under) )?(?:the )?/;

export function isFile(path: string): boolean {
  return EXTENSION.test(path);
}

/** The patterns of the places that are listed at the start of a text, and what follows them. */
export function leadingPlaces(text: string): { patterns: string[]; rest: string } {
  const patterns: string[] = [];
  let rest = text;
  for (let next = text.replace(/^the /i, ''); ; next = rest.replace(JOINT, '')) {
    WORD.lastIndex = 0;
    const [whole = '', code, plain = ''] = WORD.exec(next) ?? [];
    const word = code ?? plain.replace(/[.!?]+$/, '');
    const after = next.slice(code ? whole.length : word.length);
    const pattern = NO_FILES.test(after) ? undefined : patternOf(word, code !== undefined, CALLED_A_FOLDER.test(after));
    if (!pattern) return { patterns, rest };
    patterns.push(pattern);
    rest = after.replace(CALLED_A_FOLDER, '');
  }
}

/** Nothing unless the word is surely a place in the project. */
export function patternOf(word: string, isCode = false, isCalledFolder = false): string | undefined {
  const path = tidy(word);
  if (!/^[\p{L}\p{N}_.*[{(]/u.test(path) || /\s|\.\./.test(path) || !/\p{L}/u.test(path)) return undefined;
  if (path.includes('*'))
    return /\/|^\*\.\S/.test(path) && !/^\*\*\w/.test(path) ? path.replace(/\/$/, '/**') : undefined;
  if (!path.includes('/') && !word.startsWith('./'))
    return isCalledFolder && (isCode || USUAL_FOLDER.test(path) || /[_-]/.test(path)) ? `${path}/**` : undefined;
  if (isFile(path)) return path.split('/').some((part) => FRAMEWORK.test(part)) ? undefined : path;
  const isSure =
    isCode || isCalledFolder || /^\.\/|[/\\]$/.test(word) || path.split('/').some((part) => USUAL_FOLDER.test(part));
  return isSure ? `${path.replace(/\/$/, '')}/**` : undefined;
}

/** A long paste is not the user pointing at their work. */
const MOST_READ = 8000;
const MOST_NAMED = 50;

/** What may be a file or a folder in a message. It errs towards too many, since only a rule's pattern makes one count. */
export function pathsNamedIn(message: string): string[] {
  const text = message.slice(0, MOST_READ).replace(/\bhttps?:\/\/\S+/g, '');
  const written = text
    .split(/[\s,;:<>"'“”‘’`]+/)
    .filter((word) => word.length < 300)
    .map((word) => tidy(word.replace(/^[(@#]+|(?:#L\d.*|[).!?]+)$/g, '')))
    .filter((word) => word.includes('/') || (isFile(word) && !FRAMEWORK.test(word)));
  const called = text.matchAll(/(?<![\w./-])([\w.-]{1,60})`? (?:folder|directory|dir|package|module|service)\b/gi);
  return [...new Set([...written, ...[...called].map(([, name = '']) => name)])].slice(0, MOST_NAMED);
}

export function tidy(path: string): string {
  return path.replaceAll('\\', '/').replace(/^(?:\.\/)+/, '');
}
