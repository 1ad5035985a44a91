import type { Evidence } from '../protocol/evidence';

/** "general · qwen3:1.7b · local · Used 3 memories · brief" */
export function evidenceLine(mode: string, { model, destination, routingReason, summary }: Evidence): string {
  const place = destination.isLocal ? 'local' : `hosted by ${destination.id}`;
  return [mode, model, place, routingReason, summary].filter(Boolean).join(' · ');
}

/** What a reply rests on, as plain text. */
export function evidencePage(mode: string, evidence: Evidence): string {
  const memories = evidence.recalled.map(({ text, quote }) => `• ${text}\n  You said: “${quote}”`);
  return [
    evidenceLine(mode, evidence),
    '═══ Memories used ═══',
    memories.join('\n') || 'None.',
    `═══ The exact prompt, as sent to ${evidence.destination.id} ═══`,
    ...evidence.messages.map(({ role, content }) => `─── ${role} ───\n${content}`),
  ].join('\n\n');
}
