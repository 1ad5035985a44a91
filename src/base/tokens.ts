import type { ChatMessage } from './chat';

export type TokenCounter = (text: string) => number;

/** Models agree roughly on ASCII. On other scripts they differ fourfold, so the two are counted apart. */
export interface TokenEstimate {
  ascii: number;
  other: number;
}

/** What a chat template puts around each message. */
export const TOKENS_AROUND_MESSAGE = 6;

const LETTERS_PER_TOKEN = 6;
const SPACES_PER_TOKEN = 8;
/** Each letter, then those that often follow it in English. At any other pair, a vocabulary is likely to split a word. */
const USUAL_FOLLOWERS = `abcdgiklmnprstuvy baeijloruy caehiklortu dadeiorsu eacdefglmnprstvwxy faefiloru gehinorsu haeio iabcdefglmnoprstvxz je kei ladefilostuy mabeimopuy
  nacdefgiklostuy obcdfgiklmnoprstuvw paeiloprtu qu racdegikmnorstuy sacehiopstuy tacehilorstuwy ucegilmnprst vaei waehior xcpt yopst ze`;
const USUAL_PAIRS = new Set(
  USUAL_FOLLOWERS.split(/\s+/).flatMap((letters) =>
    [...letters.slice(1)].map((next) => pairOf(letters.charCodeAt(0), next.charCodeAt(0))),
  ),
);

/** Errs on the high side: Ollama has no way to count, and refuses a prompt that overflows. */
export function estimateTokens(text: string): number {
  const { ascii, other } = estimateByScript(text);
  return ascii + other;
}

export function estimateByScript(text: string): TokenEstimate {
  const estimate = { ascii: 0, other: 0 };
  for (let index = 0; index < text.length;) {
    const start = index;
    const code = text.charCodeAt(index++);
    if (code > 0x7f) {
      // A small vocabulary spells a rare character byte by byte. Each half of a surrogate pair stands for two.
      estimate.other += code < 0x800 || (code >= 0xd800 && code < 0xe000) ? 2 : 3;
    } else if (isLowerCase(code | 0x20)) {
      for (; isLowerCase(text.charCodeAt(index)); index++) {
        if (!USUAL_PAIRS.has(pairOf(text.charCodeAt(index - 1), text.charCodeAt(index)))) estimate.ascii++;
      }
      estimate.ascii += Math.ceil((index - start) / LETTERS_PER_TOKEN);
    } else if (code <= 0x20) {
      while (text.charCodeAt(index) <= 0x20) index++;
      // One space goes into the token of the word after it, though not into that of a digit or of another script.
      const next = text.charCodeAt(index);
      const isAbsorbed = code === 0x20 && index - start === 1 && next <= 0x7f && (next < 0x30 || next > 0x39);
      estimate.ascii += isAbsorbed ? 0 : Math.ceil((index - start) / SPACES_PER_TOKEN);
    } else {
      estimate.ascii++;
    }
  }
  return estimate;
}

/** Whatever their case. */
function pairOf(first: number, second: number): number {
  return (first & 31) * 32 + (second & 31);
}

function isLowerCase(code: number): boolean {
  return code >= 0x61 && code <= 0x7a;
}

export function messageTokens(messages: readonly ChatMessage[], count: TokenCounter = estimateTokens): number {
  return messages.reduce((sum, message) => sum + count(textOf(message)) + TOKENS_AROUND_MESSAGE, 0);
}

/** All of a message that a model reads. */
export function textOf({ content, toolCalls }: ChatMessage): string {
  return toolCalls ? content + JSON.stringify(toolCalls) : content;
}

/** The length of the longest start of a text that has at most `tokens`. */
export function lengthWithin(text: string, tokens: number, count: TokenCounter = estimateTokens): number {
  let [fits, tooLong] = [0, text.length + 1];
  while (tooLong - fits > 1) {
    // Doubling first keeps the cost in step with the answer, not with the text.
    const tried = Math.min(fits * 2 + 64, Math.floor((fits + tooLong) / 2));
    if (count(text.slice(0, tried)) <= tokens) fits = tried;
    else tooLong = tried;
  }
  return /[\ud800-\udbff]/.test(text.charAt(fits - 1)) ? fits - 1 : fits;
}
