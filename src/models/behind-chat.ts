import type { ChatMessage } from '../base/chat';
import type { Prompt } from './prompt-cache';

/**
 * A question as the continuation of a chat. Ollama keeps one token sequence for each model, so asked alone it would
 * displace the chat, and the next reply would wait for all of that to be read again.
 */
export function behindChat(chat: Prompt, question: readonly ChatMessage[]): Prompt {
  // The chat ends with the opening of the message to come, which is no part of the question.
  const exchanges = chat.messages.slice(0, -1);
  return { tools: chat.tools, messages: [...exchanges, ...withoutSystemMessage(question)] };
}

/** Templates move a second system message to the start of the prompt, so the instruction opens the first question. */
function withoutSystemMessage(messages: readonly ChatMessage[]): readonly ChatMessage[] {
  const [instruction, first, ...rest] = messages;
  if (instruction?.role !== 'system' || !first) return messages;
  return [{ ...first, content: `A separate task. ${instruction.content}\n\n${first.content}` }, ...rest];
}
