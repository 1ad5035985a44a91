import { GRAMMAR, isRemark, PHRASE, REFERENCE, TERM } from './named-secrets';
import type { Range } from './text';

const USE = String.raw`unseal(?:ing)?|recovery|seed|backup|restore|rescue|emergency|break[- ]glass|unlock|vault|safe|alarm|magic|wallet|secret|master|mnemonic|security|scratch|one[- ]time|single[- ]use|verification|activation|invite|reset|2fa|mfa|otp|pass(?=[ -]phrase)`;
/** Each group is a name for what may be made of words. */
const NAME = new RegExp(
  String.raw`(?<![a-z])(?:(?:${USE})[ _-]?(?:(words?|phrases?)|codes?|(keys?)|shares?|combination)|(mnemonic|seed|\d\d words)|t?otp)(?![a-z])`,
  'gi',
);
/** From the name to the value: " 1:", " are", " for the vault are as follows:", or a line break. */
const LINK =
  /^(?: #?\d{1,2})?(?:["'`*]{0,2} ?[:=—]|(?: (?:for|of|to|on|at|from|i|we)(?: [^\s,;:]{1,30}){1,5}?| \([^)\n]{1,40}\))?(?:, [^,.\n]{1,40}(?=,))?(?::|,? (?:is|are|was|were|reads?)(?: (?:now|still|just|these|as follows))?:?(?=\s))|(?=\r?\n| ["'`]| [-–] ))/i;
/** Before the name: "plum-otter-77 is the". */
const VALUE_FIRST = /(?<![\w./-])([\w+/=-]+)["'`]? (?:is|are) (?:my|the|our) (?:\w+ ){0,2}$/d;
/** One item of a list, after any comma, quote, bullet or number. */
const ITEM =
  /[\s,;"'`*•[–-]{0,12}(?:and )?(?:\d{1,2}[.):] {1,3}["'`]?)?([\p{L}\d][\p{L}\d+/=_-]*)(?![\p{L}\d+/=_(-]|\.\w)/duy;
const FEWEST_WORDS_OF_A_WALLET = 12;
const MOST_ITEMS = 40;
const LONGEST_LIST = 1500;

/** Recovery, seed and unseal phrases, and codes that work once. Unlike a password, they come as lists. */
export function findRecoverySecrets(text: string): Range[] {
  return [...text.matchAll(NAME)].flatMap(({ index, 0: name, 1: words, 2: key, 3: mnemonic }) => {
    const afterName = index + name.length;
    const rest = text.slice(afterName, afterName + LONGEST_LIST);
    const link = LINK.exec(rest)?.[0];
    const mayBeWords = Boolean(words ?? key ?? mnemonic);
    const items = itemsOf(rest, link?.length ?? 0, mayBeWords ? () => true : isCode);
    // Without "is" or a colon, and after a name that also has other meanings, only a wallet's length is proof.
    const fewestWords = !link || mnemonic ? FEWEST_WORDS_OF_A_WALLET : key ? 4 : /^secret/i.test(name) ? 1 : 2;
    const codes = mnemonic ? [] : leadingCodes(items);
    const found = codes.length > 0 ? codes : mayBeWords ? leadingPhrase(items, rest, fewestWords) : [];
    const before = text.slice(Math.max(0, index - 120), index);
    const [start = 0, end = 0] = VALUE_FIRST.exec(before)?.indices?.[1] ?? [];
    if (!mnemonic && end - start >= 6 && isCode(before.slice(start, end)))
      return [{ start: index - before.length + start, end: index - before.length + end }];
    return found.map(({ start, end }) => ({ start: afterName + start, end: afterName + end }));
  });
}

interface Item extends Range {
  value: string;
}

function itemsOf(text: string, from: number, belongs: (value: string) => boolean): Item[] {
  const items: Item[] = [];
  ITEM.lastIndex = from;
  for (let match = ITEM.exec(text); match?.indices?.[1]; match = ITEM.exec(text)) {
    const [start, end] = match.indices[1];
    const value = text.slice(start, end);
    const endsList =
      items.length === MOST_ITEMS ||
      !belongs(value) ||
      GRAMMAR.test(value) ||
      (items.length > 0 && /\n\s*\n/.test(match[0]));
    if (endsList || REFERENCE.test(value) || text.startsWith('[secret]', start - 1)) break;
    items.push({ value, start, end });
  }
  return items;
}

function leadingCodes(items: readonly Item[]): Range[] {
  const after = items.findIndex(({ value }) => !isCode(value));
  const codes = items.slice(0, after < 0 ? undefined : after);
  const isLongEnough = codes.map(({ value }) => value).join('').length >= 6;
  // A short group is no secret alone, and would be sought all over the text.
  return !isLongEnough ? [] : codes.some(({ value }) => value.length < 6) ? spanOf(codes) : codes;
}

function isCode(value: string): boolean {
  if (/^[\da-f]{8,}$/i.test(value) || /^(?:[A-Z]{4}|[A-Z]{4,}(?:-[A-Z]{4,})+)$/.test(value)) return true;
  if (value.length < 3 || TERM.test(value) || /^[a-z_/]+$/i.test(value)) return false;
  return (
    /\d/.test(value) ||
    (/^(?:\w+(?:-\w+){2,}|\w{4}-\w{4}|\w{5}-\w{5})$/.test(value) && !PHRASE.test(value) && !isRemark(value))
  );
}

function leadingPhrase(items: readonly Item[], text: string, fewestWords: number): Range[] {
  const [first, second] = items;
  if (!first) return [];
  // A list that is set apart by spaces ends at a comma or a quote, and one that is on a line ends with it.
  const gapBefore = (index: number): string => text.slice(items[index - 1]?.end, items[index]?.start);
  const isSpaced = second !== undefined && gapBefore(1) === ' ';
  const after = items.findIndex((_, index) => isSpaced && index > 0 && /[,;"'`–-]/.test(gapBefore(index)));
  const words = items.slice(0, after < 0 ? undefined : after);
  if (words.length >= FEWEST_WORDS_OF_A_WALLET) return spanOf(words);
  const isQuoted = /["'`]/.test(text[first.start - 1] ?? '');
  const endsClause = /^(?:[.,;:!?"'`)\]\r\n]| [-–—(]|$)/.test(text.slice(words.at(-1)?.end));
  const remarks = words.filter(({ value }) => isRemark(value)).length;
  // A word of a phrase can look like a remark, but seldom half of them.
  const isProse =
    /^(?:\d+|twelve|[a-z]{4,}ed)$/.test(first.value) || (endsClause ? 2 * remarks >= words.length : remarks > 0);
  const isList = isQuoted || (!isProse && (endsClause || words.length > 2));
  return words.length >= fewestWords && isList ? spanOf(words) : [];
}

function spanOf(items: readonly Item[]): Range[] {
  const [first, last] = [items[0], items.at(-1)];
  return first && last ? [{ start: first.start, end: last.end }] : [];
}
