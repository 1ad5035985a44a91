import type { ChatMessage } from '../../base/chat';
import { messageTokens, type TokenCounter } from '../../base/tokens';
import type { LayerName, LayerTrace, PromptTrace } from '../../protocol/evidence';
import { type Budget, fitToBudget } from './budget';
import { layerTexts, type LayerTexts, MOST_GOALS, render, renderExchange } from './layers';
import type { PromptParts } from './parts';
import { withRulesForPaths } from './path-rules';

export interface Prompt {
  messages: ChatMessage[];
  /** The parts that fitted. */
  kept: PromptParts;
  trace: PromptTrace;
}

/**
 * What rarely changes is the system message, byte for byte the same from turn to turn, so that Ollama reuses its cache.
 * What changes rides in the last user message. The soul, the guide and the question are never trimmed.
 */
export function composeSystemPrompt(given: PromptParts, limits: Budget): Prompt {
  const budget = { ...limits, count: remembering(limits.count) };
  const goals = given.goals.slice(0, MOST_GOALS);
  const parts = {
    ...given,
    ...withRulesForPaths(given),
    goals,
    agenda: given.agenda.slice(0, MOST_GOALS - goals.length),
  };
  const kept = fitToBudget(parts, budget);
  const texts = layerTexts(kept);
  const messages = render(kept, texts);
  const total = messageTokens(messages, budget.count);
  const layers = traceLayers(parts, kept, texts, budget);
  return { messages, kept, trace: { window: budget.window, budget: budget.tokens, total, layers } };
}

/** Fitting measures the same history several times over, while a reply waits. */
function remembering(count: TokenCounter): TokenCounter {
  const known = new Map<string, number>();
  return (text) => {
    const tokens = known.get(text) ?? count(text);
    known.set(text, tokens);
    return tokens;
  };
}

type ListPart = {
  [Part in keyof PromptParts]: PromptParts[Part] extends readonly unknown[] ? Part : never;
}[keyof PromptParts];

/** In the order of the prompt, each with the lists that the budget can shorten. */
const LAYERS: readonly [LayerName, LayerTrace['place'], ...ListPart[]][] = [
  ['Soul', 'system'],
  ['Exemplars', 'system', 'exemplars'],
  ['User context', 'system', 'userContext'],
  ['Preferences', 'system', 'preferences', 'furtherWishes'],
  ['Identity', 'system'],
  ['History', 'history', 'history'],
  ['Goals', 'message', 'goals'],
  ['Agenda', 'message', 'agenda'],
  ['Rules', 'message', 'rules'],
  ['Memories', 'message', 'memories'],
  ['Graph', 'message', 'relations'],
  ['Passages', 'message', 'passages'],
  ['Tool results', 'message'],
  ['Question', 'message'],
  ['Cognitive state', 'message'],
  ['Style reminder', 'message'],
];

function traceLayers(parts: PromptParts, kept: PromptParts, texts: LayerTexts, { count }: Budget): LayerTrace[] {
  return LAYERS.map(([name, place, ...lists]) => {
    const length = (of: PromptParts): number => lists.reduce((sum, part) => sum + of[part].length, 0);
    const dropped = length(parts) - length(kept);
    const trimmed =
      name === 'Tool results' ? trimmedAttachments(parts, kept) : dropped > 0 && `${dropped} of ${length(parts)}`;
    const tokens = name === 'History' ? messageTokens(kept.history.flatMap(renderExchange), count) : count(texts[name]);
    return { name, place, tokens, ...(trimmed && { trimmed }) };
  });
}

function trimmedAttachments(parts: PromptParts, kept: PromptParts): string {
  return parts.attachments
    .flatMap(({ label, text }) => {
      const sent = kept.attachments.filter((attachment) => attachment.label === label);
      if (sent.some((attachment) => attachment.text === text)) return [];
      return sent.length > 0 ? `the end of ${label}` : label;
    })
    .join('; ');
}
