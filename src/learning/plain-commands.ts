import { outsideQuotationMarks, type Prose, unquoted } from '../archive/own-prose';
import { passagesOf } from './passages';

/** Not "log" or "keep": said to a coding assistant, those are about the code. */
const KEEP = String.raw`(?:remember|store|save|record|memori[sz]e|retain)`;
const DO_NOT = String.raw`(?:don['’]?t|do not|never|no need to)`;
const POLITELY = String.raw`(?:(?:oh|ok(?:ay)?|actually|wait|no|sorry|please|pls|just|and|can you|could you)[ ,]+){0,4}`;
const END = String.raw`(?:,? please)?[.!?]*$`;

const ABOUT_THE_LAST = new RegExp(
  String.raw`^${POLITELY}(?:forget|${DO_NOT} ${KEEP}) (?:that|this|what I just (?:said|told you)|I (?:ever )?(?:said|told you|mentioned) (?:that|this|it)|(?:my|the) (?:last|previous) message)${END}`,
  'i',
);

/** Erasing is for good, and "forget my tests" or "forget I asked" only changes the subject. */
const PERSONAL = String.raw`my (?:name|age|birthday|address|location|city|employer|salary|cat|dog|pet|wife|husband|partner|kids?|son|daughter)\b`;
const STATEMENT = String.raw`(?:I|we)\b(?! (?:ever |even )?(?:asked|said|spoke|mentioned|told|wrote|brought)\b)`;
const ABOUT_SOMETHING = new RegExp(
  String.raw`^${POLITELY}forget (?:(?:everything|all|what) (?:(?:that )?I(?:['’]ve)? (?:said|told you) |you know )?about |that (?=(?:my|our)\b)|(?:that )?(?=${STATEMENT})|(?:about )?(?=${PERSONAL}))([^,.;!?\n]{2,120}?)${END}`,
  'i',
);
const THE_TASK_AT_HAND = /^(?:the|this|that|these|those|it)\b/i;

/** "Forget that" means the last message; "forget that I live in Oslo" names what. Only a whole message counts. */
export function forgetRequest(message: string): { subject?: string } | undefined {
  const text = message.trim();
  if (text.length > 200) return undefined;
  if (ABOUT_THE_LAST.test(text)) return {};
  const subject = ABOUT_SOMETHING.exec(text)?.[1];
  return subject && !THE_TASK_AT_HAND.test(subject) ? { subject } : undefined;
}

const TAKING_BACK = String.raw`(?:(?:scratch|strike) that|I take (?:that|it) back|(?:I(?:['’]?m| am| was) )?(?:just |only )?(?:joking|kidding)|(?:that|it) was (?:just |only )?a joke|jk)`;
const LAUGHTER = String.raw`(?:lol|ha(?:ha)+)`;
const TAKES_BACK_THE_LAST = new RegExp(
  // "No kidding" agrees, and "joking?" asks.
  String.raw`^(?!.*\bno (?:joking|kidding))(?:${LAUGHTER}[ ,]+)?${POLITELY}${TAKING_BACK}(?:[ ,.!]+${TAKING_BACK})?(?:,? (?:please|${LAUGHTER}))?[.!]*$`,
  'i',
);

/** Whether the whole message is a "scratch that" or an "I was joking". */
export function isTakingBack(message: string): boolean {
  return message.length <= 200 && TAKES_BACK_THE_LAST.test(message.trim());
}

/** Where an order can start. "I can never remember this" and "browsers don't save it" are not orders. */
const AS_AN_ORDER = String.raw`(?<=^|[,.;:!?(—–-] ?|\b(?:please|pls|but|and|so|just|btw|you) )`;
const CLAUSE_END = String.raw`(?=\s{0,3}(?:[,.;:!)—–-]|but\b|$))`;
const THIS_MESSAGE = String.raw`(?:(?:any of )?(?:this|that|it)|the following|what I['’a-z ]{0,20} (?:say|tell you))(?: (?:one|bit|part|message|anywhere|please|though|about me|for later|in (?:your )?memory)){0,3}`;

const NOT_TO_BE_KEPT = new RegExp(
  [
    // "Don't store this in the cache" is about code, and "don't remember this API" about the user's own memory.
    String.raw`${AS_AN_ORDER}(?:${DO_NOT}|shouldn['’]?t|(?:need|should|must) not|don['’]?t (?:need|have) to) (?:${KEEP} ${THIS_MESSAGE}${CLAUSE_END}|(?:remember|memori[sz]e) that (?:I|my|we)\b)`,
    String.raw`\b(?:rather you didn['’]?t|want you to not|don['’]?t want you to) ${KEEP} ${THIS_MESSAGE}${CLAUSE_END}`,
    String.raw`${AS_AN_ORDER}between (?:us|you and me) ?[,:]`,
    String.raw`\b(?:keep (?:this|that|it)|(?:this|that|it) (?:is|stays|remains)) (?:just |strictly )?(?:between (?:us|you and me|ourselves)|to yourself)${CLAUSE_END}`,
    String.raw`(?<=^|[.;:!?(] ?)(?:(?:this is|it['’]s) )?(?:not (?:for|on) the record|(?:strictly )?in (?:strict )?confidence|confidentially)${CLAUSE_END}`,
    String.raw`\bnot for your (?:memory|notes)\b|\b(?:this|that|it) out of your (?:memory|notes)\b`,
    String.raw`${AS_AN_ORDER}forget (?:I (?:said|told you|mentioned)|(?:this|that|it) (?:after(?:wards)?|once you|when you))\b`,
  ].join('|'),
  'im',
);

const PHRASE = String.raw`off[\s-]{1,9}the[\s-]{1,9}record\b`;
/** Not "strip the header off the record before parsing". */
const OFF_THE_RECORD = new RegExp(
  String.raw`\b${PHRASE}${CLAUSE_END}|(?=off)(?:${AS_AN_ORDER}|(?<=[^\w\s]\s{0,9}|\s\s|(?:\b(?:is|are|be|stays?|remains?|go(?:ing)?|speaking|strictly|totally|completely|all|now|keep (?:\w+ ){0,3}\w+|(?:say|tell you) \w+)|['’]s)\s))${PHRASE}`,
  'im',
);

/**
 * Whether the user asks, anywhere in this very message, that it not be kept. Where a paste ends is a guess, so the words
 * "off the record" count even in one.
 */
export function isOffTheRecord({ text, source = text }: Prose): boolean {
  // Nearly every message fails the first test of each pair, which is the quick one.
  return (
    (OFF_THE_RECORD.test(source) && OFF_THE_RECORD.test(outsideQuotationMarks(source))) ||
    (NOT_TO_BE_KEPT.test(source) && passagesOf(source).some((passage) => NOT_TO_BE_KEPT.test(unquoted(passage))))
  );
}
