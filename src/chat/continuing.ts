import { asData, type ChatMessage } from '../base/chat';
import type { WarmableModel } from '../models/catalogue';
import type { Evidence } from '../protocol/evidence';
import type { ResolvedStyle } from '../style/style';
import { prefixOf, type Standing } from './standing';

/** The request of the window's last reply. A message that comes before warming has rewritten it goes on from there. */
export class LastRequest {
  private last?: { session: string; messages: readonly ChatMessage[]; sources: readonly unknown[] };

  /** `sources` is all that its memories were read from. A file is never sent again: the user may have taken it away. */
  note(session: string, { messages, trace }: Evidence, sources: readonly unknown[]): void {
    const hasFiles = trace.layers.some(({ name, tokens }) => name === 'Tool results' && tokens > 0);
    this.last = hasFiles ? undefined : { session, messages, sources };
  }

  /** Nothing if its memories may be out of date. */
  of(session: string, sources: readonly unknown[]): readonly ChatMessage[] | undefined {
    const { last } = this;
    const isCurrent = last?.session === session && last.sources.every((source, index) => source === sources[index]);
    return isCurrent ? last.messages : undefined;
  }
}

/** With the history as it was sent, all that rode in its messages included, if that is what the model's cache holds. */
export function continuing(
  standing: Standing,
  style: ResolvedStyle | undefined,
  model: Partial<WarmableModel>,
  lastSent: readonly ChatMessage[] = [],
): Standing {
  const sent = lastSent.filter(({ role }) => role === 'user');
  if (sent.length === 0) return standing;
  const history = standing.parts.history
    .slice(-sent.length)
    .map((exchange, index) => ({ ...exchange, asSent: sent[index]?.content }));
  // A message that was off the record is in the cache, and not in the history.
  if (history.length < sent.length || !history.every(({ question, asSent }) => asSent?.includes(asData(question))))
    return standing;
  const continued = { ...standing, parts: { ...standing.parts, history } };
  const { messages, tools } = prefixOf(continued, style);
  return model.isWarm?.({ messages: messages.slice(0, -1), tools }) ? continued : standing;
}
