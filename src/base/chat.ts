export interface ChatMessage {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** Where a prompt goes. What was learned goes to one that is not local only with consent for its `id`. */
export interface Destination {
  /** Also shown to the user, so it reads as a name: "Ollama at gpu.example:11434", "Copilot". */
  id: string;
  isLocal: boolean;
}

export interface ChatModel {
  name: string;
  destination: Destination;
  /** The window, shared by the prompt and the reply. */
  contextTokens: number;
  /** Yields the reply in pieces. Throws when it fails or is aborted. */
  stream(messages: readonly ChatMessage[], signal: AbortSignal): AsyncIterable<string>;
}

/** Breaks up the markers with which chat templates and Sunwell's own prompts are built, so that text stays text. */
export function asData(text: string): string {
  // C++ has a header called <memory>, and a model would copy the break into the code that it writes.
  return text.replace(
    /<(?=[|｜][\w▁]{1,40}[|｜]>|\/?(?:start_of_turn|end_of_turn)>|\/memory>)|(?<!(?:include|import) ?)<(?=memory>)|\[(?=\/?INST\])/gi,
    '$&\u200b',
  );
}
