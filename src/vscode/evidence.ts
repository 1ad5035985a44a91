import { count } from '../base/text';
import type { Evidence } from '../protocol/evidence';
import { exactMessages, PLACES, usageOf, VIA } from '../protocol/evidence-text';
import { originOf, showChatCommand } from '../protocol/passages';
import { whoSaidWhat } from '../protocol/grounds';

/** "general · qwen3:1.7b · local · Used 3 memories · brief" */
export function evidenceLine(mode: string, { model, destination, routingReason, summary }: Evidence): string {
  const place = destination.isLocal ? 'local' : `hosted by ${destination.id}`;
  return [mode, model, place, routingReason, summary].filter(Boolean).join(' · ');
}

/** What a reply rests on, as plain text: its memories, then each request to the model. */
export function evidencePage(mode: string, last: Evidence, prompts: readonly Evidence[]): string {
  const recalled = new Map(prompts.flatMap((prompt) => prompt.recalled).map((memory) => [memory.id, memory]));
  const memories = [...recalled.values()].map(({ text, via, ...grounds }) =>
    [`• ${text} (${VIA[via]})`, ...whoSaidWhat(grounds)].join('\n  '),
  );
  const passages = last.passages.map(
    (passage) => `• ${passage.text}\n  ${originOf(passage)}\n  Its chat: ${showChatCommand(passage.chat)}`,
  );
  return [
    evidenceLine(mode, last),
    '═══ Memories used ═══',
    memories.join('\n') || 'None.',
    ...(passages.length > 0 ? ['═══ Passages from your chats ═══', passages.join('\n')] : []),
    ...prompts.flatMap((prompt, index) => {
      const which = prompts.length > 1 ? ` of request ${index + 1} of ${prompts.length}` : '';
      return [
        `═══ Layers${which}: about ${usageOf(prompt)}, in a window of ${prompt.trace.window.toLocaleString('en')} ═══`,
        layerTable(prompt),
        `═══ The exact prompt${which}, as sent to ${prompt.destination.id} ═══`,
        exactMessages(prompt),
      ];
    }),
  ].join('\n\n');
}

function layerTable({ trace: { layers } }: Evidence): string {
  const rows = layers
    .filter(({ tokens, trimmed }) => tokens > 0 || trimmed)
    .map(({ name, tokens, place, trimmed }) => {
      const row = `${name.padEnd(16)}${count(tokens, 'token').padStart(13)}  ${PLACES[place]}`;
      return trimmed ? `${row} · left out to fit: ${trimmed}` : row;
    });
  const empty = layers.filter(({ tokens, trimmed }) => tokens === 0 && !trimmed).map(({ name }) => name);
  return [...rows, ...(empty.length > 0 ? [`Empty: ${empty.join(', ')}`] : [])].join('\n');
}
