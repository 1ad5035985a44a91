import type { ChatMessage, Destination } from '../base/chat';
import { redact } from '../base/redaction';

/**
 * The messages as a destination may have them: one that is not local gets no recognised secret, whatever its consent.
 * A secret that is named in one message is also removed where another repeats it.
 */
export async function outgoingMessages(
  { isLocal }: Destination,
  messages: readonly ChatMessage[],
): Promise<ChatMessage[]> {
  if (isLocal) return [...messages];
  const found = await Promise.all(messages.map(secretsOf));
  // In a file, a password is often a word such as "test" or "postgres", which means something else elsewhere.
  const everywhere = messages.flatMap(({ role }, index) =>
    (found[index] ?? []).filter((secret) => secret.length >= 6 && (role === 'user' || /[^a-z]/i.test(secret))),
  );
  return Promise.all(
    messages.map(async (message, index) => {
      const known = [...everywhere, ...(found[index] ?? [])];
      if (known.length === 0) return message;
      const calls = message.toolCalls?.map(async (call) => ({
        ...call,
        input: await withoutSecrets(call.input, known),
      }));
      const content = await withoutSecrets(message.content, known);
      return { ...message, content, ...(calls && { toolCalls: await Promise.all(calls) }) };
    }),
  );
}

async function secretsOf({ content, toolCalls = [] }: ChatMessage): Promise<string[]> {
  return (await redact([content, ...toolCalls.flatMap(({ input }) => fieldsOf(input))].join('\n\n'))).secrets;
}

/** With their names, since it may be the name that gives a value away. */
function fieldsOf(value: unknown, name = ''): string[] {
  if (typeof value !== 'object' || value === null) return [`${name}: ${String(value)}`];
  return Object.entries(value).flatMap(([key, part]) => fieldsOf(part, key));
}

/** The same for texts that are to be embedded. */
export function outgoingTexts({ isLocal }: Destination, texts: readonly string[]): Promise<readonly string[]> {
  return isLocal ? Promise.resolve(texts) : withoutSecrets(texts, []);
}

/** Redacts every string in a JSON value. */
async function withoutSecrets<Value>(value: Value, known: readonly string[]): Promise<Value> {
  if (typeof value === 'string') return (await redact(value, known)).text as Value;
  if (typeof value !== 'object' || value === null) return value;
  const entries = await Promise.all(
    Object.entries(value).map(async ([key, part]) => [key, await withoutSecrets<unknown>(part, known)] as const),
  );
  return (Array.isArray(value) ? entries.map(([, part]) => part) : Object.fromEntries(entries)) as Value;
}
