import { type Tokenize, UNKNOWN_TOKEN } from './words';

const IGNORED = /[\p{Mn}\p{Cc}\p{Cf}\p{Co}\ufffd]/gu;
/** Punctuation and Chinese characters each stand alone. */
const ALONE = String.raw`\p{P}!-\/:-@\[-\x60\{-~\p{Unified_Ideograph}`;
const PIECE = new RegExp(`[${ALONE}]|[^${ALONE}\\s]+`, 'gu');

/** BERT's uncased WordPiece, from its tokens in the order of their ids. A library for it would outweigh the model. */
export function createTokenizer(tokens: readonly string[]): Tokenize {
  const ids = new Map(tokens.map((token, id) => [token, id]));
  return (spelling) => {
    // Letter by letter, or a last sigma would get a form of its own.
    const plain = spelling
      .normalize('NFD')
      .replace(IGNORED, '')
      .replace(/\p{Lu}/gu, lowerCase);
    return (plain.match(PIECE) ?? []).flatMap((piece) => longestFirst(piece, ids));
  };
}

function lowerCase(letter: string): string {
  return letter.toLowerCase();
}

function longestFirst(piece: string, ids: ReadonlyMap<string, number>): number[] {
  const found: number[] = [];
  for (let start = 0, end = piece.length; start < piece.length;) {
    const id = ids.get((start > 0 ? '##' : '') + piece.slice(start, end));
    if (id !== undefined) {
      found.push(id);
      [start, end] = [end, piece.length];
    } else if (--end === start) {
      return [UNKNOWN_TOKEN];
    }
  }
  return found;
}
