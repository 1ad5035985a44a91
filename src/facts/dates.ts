// chrono-node works out the day. Left to itself it also finds one in "I sat" or "held for 2 weeks", so it is shown only
// the phrases that name a single time.
import { parseDate } from 'chrono-node/en';
import { LIMITS } from '../base/limits';
import { sentenceRanges } from '../base/text';

const WEEKDAY = '(?:mon|tues|wednes|thurs|fri|satur|sun)day';
const AMOUNT = String.raw`(?:\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) (?:day|week|month|year)s?`;
const PHRASE = new RegExp(
  String.raw`(?<![\w./@#$=-])(?:${[
    `(?<namedDay>(?:next|last|this(?: coming)?) ${WEEKDAY}|${WEEKDAY} (?:of )?(?:next|last|this) week|(?:next|last|this) week,? (?:on )?${WEEKDAY})`,
    `(?<counted>(?:the )?day (?:after tomorrow|before yesterday)|${AMOUNT} (?:ago|from (?:now|today)))`,
    `today|tonight|tomorrow|yesterday|(?:next|last|this) (?:weekend|week|month|year)`,
    `(?<open>in ${AMOUNT}|${WEEKDAY})`,
  ].join('|')})(?![\\w/(=-]|['’]s|\\.\\w)`,
  'gi',
);

/** "The last Friday of the month" and "a week from Friday" are counted from something else than the day of speaking. */
const COUNTED_FROM_ELSEWHERE =
  /\b(?:the|an?|every|each|any|my|our|your|his|her|their|its|user's|team's|(?:day|week|month)s? (?:from|after|before)|and a half|\d) $/i;
const GOES_ON = new RegExp(
  String.raw`^(?: (?:of|after next|before last|week)\b|,? \(?(?:the )?\d+(?!\d|:| ?[ap]m)|,? \(?(?:week of|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d)| ?(?:to|-|–|or|through) ${WEEKDAY})`,
  'i',
);
const HABIT = /\b(?:every|each|always|never|usually|often|whenever|daily|weekly|monthly|defaults?)\b/i;
/** Without one of these, "on Monday" may be every Monday, and "in 30 days" how long something takes. */
const ONE_OCCASION =
  /\b(?:will|going to|(?:am|is|are|['’]m|['’]re) (?:\w+ing|off|away)|(?:is|['’]s) due|(?:deadline|freeze|launch|release|demo|migration|cutover|audit|exam|interview|wedding|flight|trip|conference|holiday|vacation) (?:is|starts|begins|ends)|(?:I|we|user|team) (?:launch|leave|start|move|fly|go live)(?:e?s)?)\b|['’]ll\b/i;
const DURATION = /\b(?:expir\w+|times? out|takes?|lasts?)\b/i;
const DEADLINE = /\b(?:by|until|till|before) $/i;
const PAST = /\b(?:was|were|had|went|left|began|got|since|(?:I|we|user|team) (?:just )?\w+[^e\W]ed)\b/i;
const LOOKS_AHEAD = /\b(?:to|for|by|until|till|before) $/i;

/**
 * Keeps the words, and adds what each relative date means: "next Friday (20 March 2026)". It leaves alone a date that
 * may recur, one that is spelt out already, and one that would make the text longer than `limit`.
 */
export function withDates(text: string, saidAt: Date, limit: number = LIMITS.statementCharacters): string {
  let room = limit - text.length;
  const sentences = sentenceRanges(text).map(({ start, end }) => text.slice(start, end));
  const dated = sentences.map((sentence) => {
    let result = sentence;
    for (const match of [...sentence.matchAll(PHRASE)].reverse()) {
      const meaning = meaningOf(match, saidAt);
      const addition = ` (${meaning})`;
      if (!meaning || addition.length > room) continue;
      room -= addition.length;
      const end = match.index + match[0].length;
      result = result.slice(0, end) + addition + result.slice(end);
    }
    return result;
  });
  return dated.join('');
}

/** The user's own words again, to compare with what they say later. */
export function withoutDates(text: string): string {
  return text.replace(/ \((?:week of )?(?:\d\d? )?(?:[A-Z][a-z]+ )?\d{4}\)/g, '');
}

function meaningOf(match: RegExpExecArray, saidAt: Date): string | undefined {
  const { 0: phrase, index, input: sentence, groups: { namedDay, counted, open } = {} } = match;
  const [before, after] = [sentence.slice(0, index), sentence.slice(index + phrase.length)];
  const isQuoted = (before.match(/["`“”]/g)?.length ?? 0) % 2 === 1 || /['‘]$/.test(before);
  // "Tomorrow Night" is a theme, and "USA Today" a paper.
  const isName = /^(?:To|Yes)/.test(phrase) && (/\w $/.test(before) || /^ (?!I\b|User\b)\p{Lu}/u.test(after));
  if (isQuoted || isName || COUNTED_FROM_ELSEWHERE.test(before) || GOES_ON.test(after)) return undefined;
  if (!namedDay && !counted && HABIT.test(sentence)) return undefined;
  const isPast = PAST.test(before) && !LOOKS_AHEAD.test(before);
  if (open && !isOneOccasion(open, before, sentence, isPast)) return undefined;

  const weekday = new RegExp(`^(?:this (?:coming )?)?(${WEEKDAY}|weekend)$`, 'i').exec(phrase)?.[1];
  const date = parseDate(weekday ?? forChrono(phrase), saidAt, { forwardDate: weekday !== undefined });
  if (!date) return undefined;
  // Said on a Friday, "on Friday" is a week away, and "this Friday" may be today too.
  if (weekday && date.getDay() === saidAt.getDay()) return undefined;
  if (weekday && isPast) date.setDate(date.getDate() - 7);
  return worded(date, phrase);
}

function isOneOccasion(phrase: string, before: string, sentence: string, isPast: boolean): boolean {
  if (/^in /i.test(phrase)) return ONE_OCCASION.test(sentence) && !isPast && !DURATION.test(sentence);
  if (DEADLINE.test(before)) return !/\b(?:are|must|should|no|not)\b|n['’]t\b/i.test(before);
  return /\b(?:on|is|due|since|from) $/i.test(before) && (isPast || ONE_OCCASION.test(sentence));
}

/** The same time in the words that chrono-node reads whole. */
function forChrono(phrase: string): string {
  return phrase
    .replace(/.*after tomorrow/i, 'in 2 days')
    .replace(/.*before yesterday/i, '2 days ago')
    .replace(/from today/i, 'from now')
    .replace(/^(\w+ week),? (?:on )?(\w+)$/i, '$2 $1');
}

/** No more exactly than it was said. */
function worded(date: Date, phrase: string): string {
  const format = (options: Intl.DateTimeFormatOptions): string => date.toLocaleDateString('en-GB', options);
  if (/year/i.test(phrase)) return format({ year: 'numeric' });
  if (/month/i.test(phrase)) return format({ month: 'long', year: 'numeric' });
  if (!/^\w+ week$/i.test(phrase)) return format({ dateStyle: 'long' });
  date.setDate(date.getDate() - ((date.getDay() + 6) % 7));
  return `week of ${format({ dateStyle: 'long' })}`;
}
