import { decodeMessageClass, decodeSpans, type ScoredWord } from './decode';
import type { Network, Outputs } from './network';
import type { Comparison, TaggedSpan, Tagging } from './port';
import { cutIntoWindows, readWords, trimClause, type Word } from './words';

/** Few training messages are longer, and attention's cost grows with the square of the length. */
const WINDOW_TOKENS = 64;
const STATEMENT_TOKENS = 64;

export async function tag(network: Network, text: string, maxTokens?: number): Promise<Tagging> {
  const spans: TaggedSpan[] = [];
  const modes = [];
  const moods = [];
  for (const words of cutIntoWindows(text, readWords(text, network.tokenize, maxTokens), WINDOW_TOKENS)) {
    const outputs = await network.run(words.flatMap((word) => word.tokens));
    spans.push(...decodeSpans(scoreWords(words, outputs)));
    modes.push(outputs('mode'));
    moods.push(outputs('mood'));
  }
  return { spans, mode: decodeMessageClass(modes, 'general'), mood: decodeMessageClass(moods, 'neutral') };
}

export async function compare(network: Network, earlier: readonly string[], later: string): Promise<Comparison[]> {
  const laterTokens = statementTokens(network, later);
  const comparisons: Comparison[] = [];
  for (const statement of earlier) {
    const outputs = await network.run(statementTokens(network, statement), laterTokens);
    const { same = 0, replaces = 0, apart = 0 } = Object.fromEntries(outputs('verdict'));
    comparisons.push({ same, replaces, apart });
  }
  return comparisons;
}

/** A word's first token stands for it. */
function scoreWords(words: readonly Word[], outputs: Outputs): ScoredWord[] {
  let nextToken = 0;
  return words.map(({ tokens, ...word }) => {
    const token = nextToken;
    nextToken += tokens.length;
    return {
      ...word,
      label: outputs('label', token),
      position: outputs('position', token),
      scope: outputs('scope', token),
      topic: outputs('topic', token),
      binding: outputs('binding', token),
    };
  });
}

function statementTokens(network: Network, statement: string): number[] {
  return trimClause(readWords(statement, network.tokenize, STATEMENT_TOKENS)).flatMap((word) => word.tokens);
}
