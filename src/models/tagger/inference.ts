import { decodeMessageClass, decodeSpans, type ScoredWord, weighWord } from './decode';
import { messageInput, pairInput } from './input';
import type { Network, Outputs } from './network';
import type { Comparison, Tagging, TagOptions } from './port';
import { cutIntoWindows, readWords, trimClause, type Word } from './words';

// As in training/words.py.
const WINDOW_TOKENS = 128;
const CONTEXT_TOKENS = 40;
const STATEMENT_TOKENS = 64;
/** More than its tokens can come to. */
const CONTEXT_CHARACTERS = 600;

export async function tag(
  network: Network,
  text: string,
  { context = '', maxTokens, withWords }: TagOptions,
): Promise<Tagging> {
  const contextWords = readWords(context.trimEnd().slice(-CONTEXT_CHARACTERS), network.tokenize);
  const contextTokens = tokensOf(contextWords).slice(-CONTEXT_TOKENS);
  const windows = await Promise.all(
    cutIntoWindows(text, readWords(text, network.tokenize, maxTokens), WINDOW_TOKENS).map(async (words, index) => {
      // It is the opening of a message that answers the assistant.
      const outputs = await network.run(messageInput(tokensOf(words), index === 0 ? contextTokens : []));
      const scored = scoreWords(words, outputs);
      return {
        spans: decodeSpans(scored),
        words: withWords ? scored.map(weighWord) : [],
        mode: outputs('mode'),
        mood: outputs('mood'),
      };
    }),
  );
  const modes = windows.map(({ mode }) => mode);
  const moods = windows.map(({ mood }) => mood);
  return {
    spans: windows.flatMap(({ spans }) => spans),
    mode: decodeMessageClass(modes, 'general'),
    mood: decodeMessageClass(moods, 'neutral'),
    ...(withWords && { words: windows.flatMap(({ words }) => words) }),
  };
}

export function compare(network: Network, earlier: readonly string[], later: string): Promise<Comparison[]> {
  const laterTokens = statementTokens(network, later);
  return Promise.all(
    earlier.map(async (statement) => {
      const outputs = await network.run(pairInput(statementTokens(network, statement), laterTokens));
      const { same = 0, replaces = 0, apart = 0 } = Object.fromEntries(outputs('verdict'));
      return { same, replaces, apart };
    }),
  );
}

/** A word's first token stands for it. */
function scoreWords(words: readonly Word[], outputs: Outputs): ScoredWord[] {
  let nextToken = 0;
  return words.map(({ tokens, start, end, isClausePunctuation }) => {
    const token = nextToken;
    nextToken += tokens.length;
    return {
      start,
      end,
      isClausePunctuation,
      label: outputs('label', token),
      position: outputs('position', token),
      scope: outputs('scope', token),
      topic: outputs('topic', token),
      binding: outputs('binding', token),
    };
  });
}

function statementTokens(network: Network, statement: string): number[] {
  return tokensOf(trimClause(readWords(statement, network.tokenize, STATEMENT_TOKENS)));
}

function tokensOf(words: readonly Word[]): number[] {
  return words.flatMap((word) => word.tokens);
}
