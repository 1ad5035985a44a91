import type { ChatModel } from '../base/chat';
import type { Settings } from '../base/settings';
import { destinationOf, parseHost } from './host';
import { chooseModels, findModel, type InstalledModel, missingModel, type ModelChoice } from './model-choice';
import { OllamaServer } from './ollama-server';
import type { Answer, Embedder, Generator } from './ports';

/** Keeps the connection to whichever Ollama the settings name. */
export class Ollamas {
  private current?: OllamaServer;

  constructor(private readonly settings: () => Settings) {}

  server(): OllamaServer {
    const host = parseHost(this.settings().host);
    if (this.current?.host.href !== host.href) this.current = new OllamaServer(host);
    return this.current;
  }

  /** Asks anew each time, since a name can be pointed at the cloud between two sends. */
  async catalogue(signal: AbortSignal): Promise<Catalogue> {
    const server = this.server();
    return new Catalogue(server, await server.installed(signal), this.settings());
  }

  /** For naming the models while Ollama is down. */
  emptyCatalogue(): Catalogue {
    return new Catalogue(this.server(), [], this.settings());
  }
}

/** The models that Ollama has at one moment, each in the shape that its job needs. */
export class Catalogue {
  readonly choice: ModelChoice;

  constructor(
    private readonly server: OllamaServer,
    readonly installed: readonly InstalledModel[],
    private readonly settings: Settings,
  ) {
    this.choice = chooseModels(settings, installed);
  }

  has(name: string): boolean {
    return findModel(this.installed, name) !== undefined;
  }

  chatModel(name = this.choice.chat, { mayBeMissing = false } = {}): ChatModel {
    const { server } = this;
    const standIn = { name, destination: destinationOf(server.host, { name }), maxContext: Infinity };
    const model = mayBeMissing && !this.has(name) ? standIn : this.require(name);
    const contextTokens = this.windowOf(model);
    return {
      name: model.name,
      destination: model.destination,
      contextTokens,
      async *stream(messages, signal) {
        const options = { num_ctx: contextTokens, num_predict: Math.floor(contextTokens / 2) };
        for await (const { message } of server.chat({ model: model.name, messages: [...messages], options }, signal)) {
          if (message.content) yield message.content;
        }
      },
    };
  }

  /** Has Ollama load the chat model, which a request with no messages does. */
  async load(signal: AbortSignal): Promise<void> {
    const model = this.require(this.choice.chat);
    if (!model.destination.isLocal) return;
    const request = { model: model.name, messages: [], options: { num_ctx: this.windowOf(model) } };
    for await (const { done } of this.server.chat(request, signal)) if (done) return;
  }

  generator(): Generator {
    const model = this.require(this.choice.extraction);
    return {
      name: model.name,
      destination: model.destination,
      ask: async ({ messages, maxTokens, format }, signal) => {
        const options = { num_ctx: this.windowOf(model), num_predict: maxTokens, temperature: 0, repeat_penalty: 1 };
        const request = {
          model: model.name,
          messages: [...messages],
          format,
          options,
          logprobs: true,
          top_logprobs: 8,
        };
        const answer: Answer = { text: '', alternatives: [] };
        for await (const { message, logprobs } of this.server.chat(request, signal)) {
          answer.text += message.content;
          for (const { top_logprobs: top = [] } of logprobs ?? []) {
            answer.alternatives.push(top.map(({ token, logprob }) => ({ token, probability: Math.exp(logprob) })));
          }
        }
        return answer;
      },
    };
  }

  /** Nothing when the model is missing: recall then goes by keywords. */
  embedder(): Embedder | undefined {
    const model = findModel(this.installed, this.choice.embedding);
    return model && { ...model, embed: (texts, signal) => this.server.embed(model.name, texts, signal) };
  }

  private require(name: string): InstalledModel {
    const model = findModel(this.installed, name);
    if (!model) throw missingModel(name);
    return model;
  }

  /** The same for every call to one model: any other size would make Ollama load it again. */
  private windowOf(model: Pick<InstalledModel, 'maxContext'>): number {
    return Math.min(this.settings.contextTokens, model.maxContext);
  }
}
