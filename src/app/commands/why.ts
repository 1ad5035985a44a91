import { count } from '../../base/text';
import { exactMessages, VIA } from '../../protocol/evidence-text';
import { heading, type Invocation, item, line, type Outcome, say } from './command';

/** What the chat's last reply rested on. Outside a chat, that of the chat that was used last. */
export async function why({ person, session = person.chats.last?.session }: Invocation): Promise<Outcome> {
  const evidence = person.chats.evidenceOf(session, await person.knowledge.forgettings());
  if (!evidence) {
    return say(
      'There is no reply to explain. A prompt is held in memory only, until its window closes or something is forgotten.',
    );
  }
  const { model, destination, routingReason, trace, recalled } = evidence;
  const tokens = (amount: number): string => count(amount, 'token');
  return {
    lines: [
      line(
        `${model} (${destination.isLocal ? 'local' : destination.id}) was sent about ${tokens(trace.total)}`,
        [`budget ${trace.budget}`, `window ${trace.window}`, routingReason].filter(Boolean).join(' · '),
      ),
      heading('Layers'),
      ...trace.layers.map(({ name, tokens: amount, trimmed }) =>
        item(`${name}: ${amount > 0 ? tokens(amount) : 'empty'}`, trimmed && `left out to fit: ${trimmed}`),
      ),
      ...(recalled.length > 0 ? [heading('Memories')] : []),
      ...recalled.map(({ text, quote, via }) =>
        item(text, [quote && `"${quote}"`, VIA[via]].filter(Boolean).join(' · ')),
      ),
    ],
    document: { name: 'sunwell-prompt.txt', language: 'plaintext', text: exactMessages(evidence), isForReading: true },
  };
}
