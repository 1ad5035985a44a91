// Lines two statements up word by word. Search's terms will not do: they drop "before", "only" and the D of "vitamin D".
import { stemmer } from 'stemmer';
import { negations, terms } from '../base/terms';
import { isUnspaced } from '../base/text';

/** A word that carries meaning. */
export interface Word {
  stem: string;
  /** A name, a number or a path. */
  isValue: boolean;
  /** The empty words right before it, in lower case: "is called", "for the". */
  lead: string;
}

/** A place where each statement has words that the other has nowhere. */
export interface Gap {
  earlier: Word[];
  later: Word[];
  /** The shared words before and after it. */
  before: Word[];
  after: Word[];
}

export interface Alignment {
  earlier: Word[];
  later: Word[];
  shared: Word[];
  dropped: Word[];
  added: Word[];
  gaps: Gap[];
  /** Whether the shared words come in the same order. */
  keepsOrder: boolean;
  /** Whether each denies, forbids or speaks of the past. */
  denies: { earlier: boolean; later: boolean };
}

const TOKEN = /[\p{L}\p{N}][\p{L}\p{N}\p{M}+#]*(?:[.:/_'’-][\p{L}\p{N}+#]+)*/gu;
const setOf = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));
/** Grammar, verbs that only link, and the words that tell of a change or a denial, which are weighed apart. */
const EMPTY = setOf(
  `a an the this that these those my our your its his her their i we you it he she they me us user im ive
  am is are was were be been being do does did has have had must should shall will would can may please always every each all any
  of in on at for to with by as from into inside through via than
  use uses used using run runs ran go goes get gets got make makes made keep keeps kept write writes written called named
  now nowadays currently actually really just still instead anymore longer switched moved changed upgraded
  not no never cannot dont doesnt isnt arent forbidden banned prohibited disallowed allowed avoid`,
);
const DENIES =
  /\b(?:forbidden|banned|prohibited|disallowed|avoid|(?:I|we|user) used to|former(?:ly)?|previous(?:ly)?)\b/i;
const NUMBERS = 'two three four five six seven eight nine ten eleven twelve'.split(' ');

export function align(first: string, second: string): Alignment {
  const [earlier, later] = [wordsOf(first), wordsOf(second)];
  const isIn = (words: readonly Word[]) => (word: Word) => words.some(({ stem }) => stem === word.stem);
  const [shared, sharedInLater] = [earlier.filter(isIn(later)), later.filter(isIn(earlier))];
  const order = (words: readonly Word[]): string => [...new Set(words.map(({ stem }) => stem))].join(' ');
  return {
    earlier,
    later,
    shared,
    dropped: earlier.filter((word) => !shared.includes(word)),
    added: later.filter((word) => !sharedInLater.includes(word)),
    gaps: gapsBetween(runsOf(earlier, shared), runsOf(later, sharedInLater), shared),
    keepsOrder: order(shared) === order(sharedInLater),
    denies: { earlier: denies(first), later: denies(second) },
  };
}

function denies(statement: string): boolean {
  // "Tabs, not spaces" asserts tabs.
  const main = statement.replace(/(?:,| and| but) (?:not|never)\b.*/i, '');
  return negations(main) > 0 || DENIES.test(main);
}

function wordsOf(statement: string): Word[] {
  const words: Word[] = [];
  let lead: string[] = [];
  const text = statement
    .normalize('NFKC')
    .replace(/\b(?:these days|from now on|going forward|for good|for now)\b/gi, '')
    // "200ms" is "200 ms".
    .replace(/\b(\d+)([a-z]{1,2}|[KMGT]B)\b/g, '$1 $2');
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const bare = token.replace(/n['’]t$|['’](?:s|m|re|ve|d|ll)$/i, '');
    const isLetter = /^[A-HJ-Z]$/.test(bare) && index > 0;
    const isName = index > 0 && /^\p{Lu}/u.test(bare) && !/^(?:I|User)$/.test(bare) && /\p{Ll}/u.test(text);
    const isCode = /\d|.\p{Lu}|[./_]|^(?:mon|tues|wednes|thurs|fri|satur|sun)days?$/u.test(bare);
    const isEmphasis = bare.length > 1 && bare === bare.toUpperCase();
    const lower = bare.toLowerCase();
    if (!isLetter && (EMPTY.has(lower) || /n['’]t$/i.test(token)) && (!isName || isEmphasis || lead.length === 0)) {
      lead.push(lower, ...(/['’](?:m|re)$/.test(token) ? ['is'] : []));
      continue;
    }
    const number = NUMBERS.indexOf(lower) + 2;
    const parts = isUnspaced(bare) ? terms(bare) : isCode ? [lower] : lower.split('-');
    for (const part of number > 1 ? [String(number)] : parts) {
      // The stemmer keeps "directly" from "direct", and "allergy" from "allergic".
      const stem = /^[a-z]{1,40}$/.test(part) ? stemmer(part).replace(/(?<=.{5})l?i$/, '') : part;
      words.push({ stem, isValue: isLetter || isName || isCode || number > 1, lead: lead.join(' ') });
      lead = [];
    }
  }
  return words;
}

/** Words of one statement alone, with the shared words on either side. An edge is the empty string. */
interface Run {
  words: Word[];
  left: string;
  right: string;
}

function runsOf(words: readonly Word[], shared: readonly Word[]): Run[] {
  const runs: Run[] = [{ words: [], left: '', right: '' }];
  for (const word of words) {
    const open = runs.at(-1) as Run;
    if (!shared.includes(word)) {
      open.words.push(word);
    } else {
      open.right = word.stem;
      runs.push({ words: [], left: word.stem, right: '' });
    }
  }
  return runs.filter((run) => run.words.length > 0);
}

/** Two runs fill one place if they have a neighbour in common, or both open their statement. */
function gapsBetween(earlier: readonly Run[], later: readonly Run[], shared: readonly Word[]): Gap[] {
  return earlier.flatMap(({ words, left, right }) => {
    const other = later.find((run) => run.left === left || (run.right === right && right !== ''));
    if (!other) return [];
    const position = left ? shared.findIndex(({ stem }) => stem === left) + 1 : 0;
    return { earlier: words, later: other.words, before: shared.slice(0, position), after: shared.slice(position) };
  });
}
