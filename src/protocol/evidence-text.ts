import type { ChatMessage } from '../base/chat';
import type { Evidence, LayerTrace } from './evidence';

/** How a memory came to be in a prompt. */
export const VIA: Record<Evidence['recalled'][number]['via'], string> = {
  path: 'holds for these files',
  search: 'found for this message',
  graph: 'linked to one that was found',
  standing: 'in every prompt',
};

export const PLACES: Record<LayerTrace['place'], string> = {
  system: 'system message',
  history: 'earlier turns',
  message: 'this message',
};

/** "412 of 6,144 tokens" */
export function usageOf({ trace }: Evidence): string {
  return `${trace.total.toLocaleString('en')} of ${trace.budget.toLocaleString('en')} tokens`;
}

export function exactMessages({ messages }: Evidence): string {
  return messages.map((message) => `─── ${message.role} ───\n${bodyOf(message)}`).join('\n\n');
}

export function bodyOf({ content, toolCalls = [] }: ChatMessage): string {
  return [content, ...toolCalls.map(({ name, input }) => `${name}(${JSON.stringify(input)})`)]
    .filter(Boolean)
    .join('\n');
}
