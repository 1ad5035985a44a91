/** A word, a sign, an emoji or a run of line breaks, at UTF-16 offsets. */
export interface Word {
  start: number;
  end: number;
  tokens: number[];
  isClausePunctuation: boolean;
}

export type Tokenize = (spelling: string) => number[];

export const UNKNOWN_TOKEN = 100;
const MAX_WORD_CHARACTERS = 64;
const MAX_WORD_TOKENS = 12;
const CLAUSE_PUNCTUATION = /^[.,;:!?…\n]/;

const WORD = new RegExp(
  [
    /\n\s*/u,
    /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:['’._-][\p{L}\p{N}][\p{L}\p{N}\p{M}]*)*[+#]*/u,
    /\p{Regional_Indicator}{2}/u,
    /\S(?:\p{M}|\p{Emoji_Modifier}|\u200d\p{Extended_Pictographic})*/u,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'gu',
);

/**
 * Splits text as training/words.py does, up to the last word that fits in `maxTokens`. Each word is tokenized alone,
 * which keeps its offsets and stops a typed "[SEP]" from becoming a control token.
 */
export function readWords(text: string, tokenize: Tokenize, maxTokens = Infinity): Word[] {
  const words: Word[] = [];
  let tokenCount = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const tokens = tokensOf(word, tokenize);
    tokenCount += tokens.length;
    if (tokenCount > maxTokens) break;
    words.push({ start: index, end: index + word.length, tokens, isClausePunctuation: CLAUSE_PUNCTUATION.test(word) });
  }
  return words;
}

function tokensOf(word: string, tokenize: Tokenize): number[] {
  // The tokenizer would drop a line break, and gives a curly apostrophe a token of its own.
  const spelling = word.startsWith('\n') ? '¶' : word.slice(0, MAX_WORD_CHARACTERS).replaceAll('’', "'");
  const tokens = tokenize(spelling).slice(0, MAX_WORD_TOKENS);
  return tokens.length > 0 ? tokens : [UNKNOWN_TOKEN];
}

/** Spans and pairs are trained without their closing punctuation. */
export function trimClause<W extends Pick<Word, 'isClausePunctuation'>>(words: readonly W[]): W[] {
  return words.slice(0, words.findLastIndex((word) => !word.isClausePunctuation) + 1);
}

/**
 * Cuts words into windows of at most `maxTokens`: at the last sentence or line end that fits, else after the last
 * comma, else after the last word.
 */
export function cutIntoWindows(text: string, words: readonly Word[], maxTokens: number): Word[][] {
  const windows: Word[][] = [];
  let window: Word[] = [];
  let tokenCount = 0;
  for (const word of words) {
    while (window.length > 0 && tokenCount + word.tokens.length > maxTokens) {
      const length = lengthUpTo(SENTENCE_END, text, window) || lengthUpTo(CLAUSE_END, text, window) || window.length;
      windows.push(window.slice(0, length));
      window = window.slice(length);
      tokenCount = countTokens(window);
    }
    window.push(word);
    tokenCount += word.tokens.length;
  }
  return window.length > 0 ? [...windows, window] : windows;
}

// Each is tried on a word's first character and the one after it.
const SENTENCE_END = /^(?:[\n。！？]|[.!?…]\s)/;
const CLAUSE_END = /^(?:[，、]|[,;:]\s)/;

function lengthUpTo(ending: RegExp, text: string, words: readonly Word[]): number {
  return words.findLastIndex(({ start }) => ending.test(text.slice(start, start + 2))) + 1;
}

function countTokens(words: readonly Word[]): number {
  return words.reduce((count, word) => count + word.tokens.length, 0);
}
