// The last day of a rule. As with its paths, in doubt it has none: its words then still say how long it holds.
import { parseDate } from 'chrono-node/en';
import { LIMITS } from '../base/limits';
import { capitalise } from '../base/text';
import { dayOf, describeDate } from '../base/time';

const WEEKDAY = '(?:mon|tues|wednes|thurs|fri|satur|sun)day';
const MONTH = String.raw`(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`;
const NUMBERED = String.raw`\d\d?(?:st|nd|rd|th)?`;
const DATE = String.raw`\d{4}-\d\d-\d\d|(?:${WEEKDAY},? )?(?:(?:the )?${NUMBERED} (?:of )?${MONTH}|${MONTH} (?:the )?${NUMBERED}(?!\d))(?:,? \d{4})?`;
const PERIOD = String.raw`(?:(?:the|this|next) )?(?:week|month|year)|${MONTH}(?: \d{4})?`;
const END = new RegExp(
  String.raw`(?<![\w-])(?:${[
    String.raw`(?:(?:up )?until|till|til|through) (?:after )?(?:(?:the )?end of (?<period>${PERIOD})|(?<day>${DATE}|(?:next week,? (?:on )?|next |this (?:coming )?)?${WEEKDAY}(?: next week)?|tomorrow|tonight|next (?:week|month|year)|${MONTH}(?: \d{4})?))`,
    String.raw`for the rest of (?<rest>${PERIOD})`,
    String.raw`for the next (?<span>(?:\d{1,3}|two|three|four|five|six|seven|eight|nine|ten) (?:day|week|month)s)`,
  ].join('|')})(?![\w/-]|['’]s|\.\w)(?: \((?:week of )?(?<stored>(?:\d\d? )?(?:[a-z]+ )?\d{4})\))?`,
  'i',
);

/** "From Friday until Monday" and "wait until Friday to deploy" may hold every week. */
const RECURS = new RegExp(
  String.raw`\b(?:every|each) (?:day|week|month|year|sprint|release|${WEEKDAY})|\b(?:weekly|monthly|usually|whenever|waits?|${WEEKDAY}s)\b|\bfrom (?:${WEEKDAY}|${MONTH})\b|\b(?:${WEEKDAY}|${MONTH}) $`,
  'i',
);
/** The day belongs to one clause only: "Use pnpm; npm is tolerated until Friday". */
const ANOTHER_CLAUSE = /[.!?;] |\b(?:because|since|but|though|was|were)\b|(?:,| and) [^,]*\b(?:is|are|can|may)\b/i;
const GOES_ON = /\b(?:then|after(?:wards| that)|thereafter)\b|(?:[.;]|\band) (?:always|never)\b/i;

export interface Ending {
  /** With the day beside the words, if they leave it open. */
  text: string;
  /** The last day, as in "2026-03-20". */
  until?: string;
}

/** `saidAt` is absent for a file, in which only a date with its year can be placed. */
export function withEnd(text: string, saidAt?: Date): Ending {
  const match = END.exec(text);
  if (!match) return { text };
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  const isQuoted = (before.match(/["`“”]/g)?.length ?? 0) % 2 === 1;
  if (isQuoted || ANOTHER_CLAUSE.test(before) || GOES_ON.test(after) || RECURS.test(before) || RECURS.test(after))
    return { text };

  const { stored, day = '' } = match.groups ?? {};
  const phrase = match[0].replace(/ \(.*/, '');
  const kept = stored && parseDate(/^\d{4}$/.test(stored) ? `1 January ${stored}` : stored);
  // An edit may have changed the weekday and left the date.
  const weekday = new RegExp(WEEKDAY, 'i').exec(day)?.[0].toLowerCase();
  const agrees = kept && (!weekday || kept.toLocaleDateString('en', { weekday: 'long' }).toLowerCase() === weekday);
  if (agrees && (day || /^\d\d? /.test(stored)) && !match[0].includes('week of')) return { text, until: dayOf(kept) };

  const hasYear = /\d{4}/.test(phrase);
  const last = hasYear || saidAt ? lastDayOf(match.groups ?? {}, saidAt ?? new Date(0)) : undefined;
  if (!last) return { text };
  const until = dayOf(last);
  const dated = `${before}${phrase} (${describeDate(until)})${after}`;
  return { text: hasYear || dated.length > LIMITS.statementCharacters ? text : dated, until };
}

/** A rule that the user restores after its last day holds from then on, and must not say otherwise. */
export function withoutEnd(text: string): string {
  const rest = text.replace(new RegExp(`(?:,? )?${END.source}(?: (?:morning|afternoon|evening|night))?`, 'i'), '');
  return text.search(END) === 0 ? capitalise(rest.replace(/^[,: ]+/, '')) || text : rest;
}

function lastDayOf({ day, period, rest, span }: Record<string, string | undefined>, saidAt: Date): Date | undefined {
  if (span) return parseDate(`in ${span}`, saidAt) ?? undefined;
  const words = (day ?? period ?? rest ?? '').toLowerCase().replace(/^(next week),? (?:on )?(\w+)$/, '$2 $1');
  const unit = /^(?:the |this |next )?(week|month|year)$/.exec(words)?.[1];
  const isMonth = new RegExp(String.raw`^${MONTH}(?: \d{4})?$`).test(words);
  // From the start of the day, or today's own date would be a year away; and likewise for a month.
  const from = new Date(saidAt.getFullYear(), saidAt.getMonth(), isMonth ? 1 : saidAt.getDate());
  const asked =
    unit && !words.startsWith('next') ? 'today' : isMonth ? `1 ${words}` : words.replace(/^this (?:coming )?/, '');
  const date = parseDate(asked, from, { forwardDate: true });
  if (!date) return undefined;
  const [year, month] = [date.getFullYear(), date.getMonth()];
  // "Until March" reaches its first day, and "until the end of March" its last.
  if (unit === 'year') return day ? new Date(year, 0, 1) : new Date(year, 11, 31);
  if (unit === 'month' || isMonth)
    return day && date > saidAt ? new Date(year, month, 1) : new Date(year, month + 1, 0);
  if (unit === 'week') return new Date(year, month, date.getDate() - ((date.getDay() + 6) % 7) + (day ? 0 : 6));
  // Said on a Friday, "until Friday" is a week away.
  const isAWeekAway = new RegExp(`^${WEEKDAY}$`).test(words) && dayOf(date) === dayOf(saidAt);
  return new Date(year, month, date.getDate() + (isAWeekAway ? 7 : 0));
}
