import type { Prose } from './own-prose';

const KEEP = String.raw`(?:remember|store|save|record|memori[sz]e|keep|note|log|retain)`;
const DO_NOT = String.raw`(?:don['’]?t|do not|never|no need to|not to|shouldn['’]?t)`;
const POLITELY = String.raw`(?:(?:oh|ok(?:ay)?|actually|wait|no|sorry|please|pls|and|can you|could you)[ ,]+){0,4}`;

const ABOUT_THE_LAST = new RegExp(
  String.raw`^${POLITELY}(?:forget|${DO_NOT} ${KEEP}) (?:that|this|what I just (?:said|told you)|I (?:said|told you|mentioned) (?:that|this)|(?:my|the) (?:last|previous) message)(?:,? please)?[.!?]*$`,
  'i',
);
const ABOUT_SOMETHING = new RegExp(
  String.raw`^${POLITELY}forget (?:(?:everything|all|what) (?:(?:that )?I(?:['’]ve)? (?:said|told you) |you know )?about |(?:that |about )?(?=(?:I|I['’]m|my|we|our)\b))([^,.;!?\n]{2,120}?)(?:,? please)?[.!?]*$`,
  'i',
);

/** "Forget that" means the last message; "forget that I live in Oslo" names what. Only a whole message counts. */
export function forgetRequest(message: string): { subject?: string } | undefined {
  const text = message.trim();
  if (text.length > 200) return undefined;
  if (ABOUT_THE_LAST.test(text)) return {};
  const subject = ABOUT_SOMETHING.exec(text)?.[1];
  return subject ? { subject } : undefined;
}

const OFF_THE_RECORD = new RegExp(
  [
    // "I don't remember this API" is about the user's memory, and "don't store this in the cache" about code.
    String.raw`(?<!\b(?:I|we|they)(?: \w+ly| just| still)? )\b${DO_NOT} (?:remember|memori[sz]e)\b`,
    String.raw`(?<!\b(?:I|we|they) )\b${DO_NOT} ${KEEP} (?:any of )?(?:this|that|it)(?: (?:one|bit|part|down|anywhere|please|though|about me|in (?:your )?memory))*(?=\s*(?:[,.;:!)—–-]|but\b|$))`,
    String.raw`\boff the record\b|\b(?:just )?between (?:us|you and me)\s*[,:]|\bnot for (?:your )?(?:memory|notes)\b|\bout of your (?:memory|notes)\b`,
    String.raw`\bforget (?:I (?:said|told you|mentioned)|(?:this|that|it) (?:after|once|when))`,
  ].join('|'),
  'im',
);

/** Whether the user asks that this very message not be kept. */
export function isOffTheRecord({ text }: Prose): boolean {
  return OFF_THE_RECORD.test(text);
}
