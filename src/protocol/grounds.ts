/** The words that a memory rests on. Forgetting may have taken either. */
export interface Grounds {
  /** The user's own. */
  quote: string;
  /** The assistant's, which the user accepted. No view may show them as the user's. */
  proposal?: string;
}

/** For a line of details: `the assistant proposed "Use zod?" · you said "yes, always"`. */
export function quoted({ quote, proposal }: Grounds): string {
  if (!proposal) return quote && `"${quote}"`;
  return [`the assistant proposed "${proposal}"`, quote && `you said "${quote}"`].filter(Boolean).join(' · ');
}

/** A line for each speaker. */
export function whoSaidWhat({ quote, proposal }: Grounds): string[] {
  return [proposal && `The assistant proposed: “${proposal}”`, quote && `You said: “${quote}”`].flatMap(
    (line) => line || [],
  );
}
