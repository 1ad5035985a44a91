import type { ChatMessage } from '../base/chat';

/** What a chat template puts around each message. */
const TOKENS_AROUND_MESSAGE = 6;

/** Errs on the high side: Ollama has no way to count, and refuses a prompt that overflows. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(/[A-Z]?[a-z]+|\s+|[^]/gu)) {
    if (/^[A-Za-z]/.test(piece)) tokens += Math.ceil(piece.length / 6);
    else if (/^\s/.test(piece)) tokens += piece === ' ' ? 0 : Math.ceil(piece.length / 8);
    // A small vocabulary spells a rare character byte by byte.
    else tokens += Buffer.byteLength(piece);
  }
  return tokens;
}

export function messageTokens(...messages: readonly ChatMessage[]): number {
  return messages.reduce((sum, { content }) => sum + estimateTokens(content) + TOKENS_AROUND_MESSAGE, 0);
}
