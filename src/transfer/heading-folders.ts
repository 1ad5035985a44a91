import { isFile, leadingPlaces } from '../facts/path-names';

/** "Billing (services/billing)", "Rules for web/", "API: `src/api`". Not "Importing from packages/core". */
const BEFORE_A_PLACE = /^|\(|[:–—-] |\b(?:in|inside|within|under|for) /gi;
const ONLY_SORTS = /^(?: (?:only|rules|conventions|guidelines|notes|code|files|package|service|module))*:?$/i;
const EXCLUDES = /\b(?:outside|except|not|but)\b/i;
const BARE_PATH = /^[a-z][\w.-]+(?:\/[a-z][\w.-]+)+$/;
const WORD_PAIR =
  /^(?:ci|do|dos|async|try|import|read|input|client|request|frontend|dev|build|lint|linting|testing|setup|git|html|and)\//;

/**
 * The patterns of the folders to which a heading limits its rules, and whether that is all it says. A file's title may be
 * "owner/repository", so there a slash alone is not enough.
 */
export function foldersOfHeading(heading: string, isTitle: boolean): { patterns: string[]; saysNoMore: boolean } {
  const text = heading.replace(/^\*\*(.+)\*\*$/, '$1').replace(/^\d+[.)] /, '');
  if (!isTitle && BARE_PATH.test(text) && !isFile(text) && !WORD_PAIR.test(text))
    return { patterns: [`${text}/**`], saysNoMore: true };
  for (const { index, 0: lead } of EXCLUDES.test(text) || text.length > 300 ? [] : text.matchAll(BEFORE_A_PLACE)) {
    const { patterns, rest } = leadingPlaces(
      (isTitle ? text.replaceAll('`', ' ').trim() : text).slice(index + lead.length),
    );
    const isWhole = ONLY_SORTS.test(rest) || /^(?:\)|:| [(–—-])/.test(rest);
    if (patterns.length > 0 && isWhole && patterns.every((pattern) => pattern.includes('*')))
      return { patterns, saysNoMore: index === 0 && ONLY_SORTS.test(rest) };
  }
  return { patterns: [], saysNoMore: false };
}

/** A folder that is named within another is written from there, or from the project's root. */
export function within(outer: readonly string[], inner: readonly string[]): readonly string[] {
  const [folder, another] = outer.map((pattern) => /^([^*{[]+\/)\*\*$/.exec(pattern)?.[1]);
  if (inner.length === 0) return outer;
  if (!folder || another) return inner;
  return inner.map((pattern) => {
    if (`/${folder}`.endsWith(`/${pattern.replace(/\*\*$/, '')}`)) return `${folder}**`;
    return pattern.startsWith(folder) ? pattern : `${folder}${pattern.startsWith('*.') ? '**/' : ''}${pattern}`;
  });
}
