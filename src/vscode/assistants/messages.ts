import * as vscode from 'vscode';
import type { ChatMessage } from '../../base/chat';
import { decode } from '../../base/decoding';

/** VS Code's messages as the core takes them. The result of a tool is a message of its own there. */
export function coreMessages(messages: readonly vscode.LanguageModelChatRequestMessage[]): ChatMessage[] {
  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  const names = new Map<string, string>();
  return messages.flatMap(({ role, content: parts }) => {
    const toolCalls = parts
      .filter((part) => part instanceof vscode.LanguageModelToolCallPart)
      .map(({ callId, name, input }) => ({ id: callId, name, input }));
    for (const { id, name } of toolCalls) names.set(id, name);
    const results = parts
      .filter((part) => part instanceof vscode.LanguageModelToolResultPart)
      .map(({ callId: id, content }): ChatMessage => ({
        role: 'tool',
        content: content.map(textOf).join('\n'),
        answers: { id, name: names.get(id) ?? '' },
      }));
    const message: ChatMessage = {
      // The stable typings have no system role, though requests do.
      role: role === User ? 'user' : role === Assistant ? 'assistant' : 'system',
      content: parts.map(textOf).join(''),
      ...(toolCalls.length > 0 && { toolCalls }),
    };
    return results.length > 0 && !message.content ? results : [...results, message];
  });
}

function textOf(part: unknown): string {
  if (part instanceof vscode.LanguageModelTextPart) return part.value;
  if (part instanceof vscode.LanguageModelPromptTsxPart) return textsIn(part.value).join('');
  const { mimeType = '', data } = (part ?? {}) as { mimeType?: string; data?: Uint8Array };
  if (data && /^(?:text\/|application\/json)/.test(mimeType)) return decode(data);
  // A type with no slash, such as cache_control, is a note for another vendor.
  return mimeType.includes('/') ? `(An attachment of type ${mimeType} was left out.)` : '';
}

/** The built-in tools give a tree whose leaves have a `text`. */
function textsIn(node: unknown): string[] {
  if (typeof node !== 'object' || node === null) return [];
  const { text, lineBreakBefore } = node as { text?: unknown; lineBreakBefore?: boolean };
  return typeof text === 'string' ? [lineBreakBefore ? '\n' : '', text] : Object.values(node).flatMap(textsIn);
}
