import { randomUUID } from 'node:crypto';
import type { ChatRequest, ChatResponse, Message, Tool as OllamaTool } from 'ollama/browser';
import { type ChatMessage, CUT_OFF, type ReplyPiece, type Tool } from '../base/chat';
import { messageTokens } from '../base/tokens';
import { behindChat } from './behind-chat';
import { Calibration } from './calibration';
import type { OllamaServer } from './ollama-server';
import { KEEP_ALIVE_MS } from './requests';
import { type Answer, PromptTooLong, type Question } from './ports';
import { type Prompt, PromptCache, toolTokens } from './prompt-cache';

/** How a question keeps out of a reply's way. */
export interface Asking {
  /** Feeds it as growing prefixes, so that a reply can come between them. */
  inSteps: boolean;
  /** The start of the next reply's prompt, which is to stay in the cache. */
  chat?: Prompt;
}

/** One generative model at one window size, which every call shares: any other would make Ollama load it again. */
export class OllamaModel {
  readonly calibration = new Calibration();
  readonly cache = new PromptCache(KEEP_ALIVE_MS);

  constructor(
    private readonly server: OllamaServer,
    private readonly name: string,
    readonly window: number,
  ) {}

  async *reply(prompt: Prompt, signal: AbortSignal): AsyncGenerator<ReplyPiece> {
    const { messages, tools } = prompt;
    // A reply that outgrew the window would have Ollama drop the start of the prompt without a word.
    const left = this.roomAfter(prompt);
    const longest = Math.floor(Math.min(this.window / 2, Math.max(left, this.window / 8)));
    const options = { num_predict: longest };
    let content = '';
    try {
      for await (const { message, done_reason: reason } of this.send(prompt, { options }, signal)) {
        content += message.content;
        if (message.content) yield message.content;
        for (const { function: call } of message.tool_calls ?? []) {
          yield { id: randomUUID(), name: call.name, input: call.arguments };
        }
        if (reason === 'length') yield CUT_OFF;
      }
    } catch (error) {
      if (error instanceof PromptTooLong && left > 0) this.calibration.noteOverflow();
      throw error;
    }
    this.cache.hold({ tools, messages: [...messages, { role: 'assistant', content }] });
  }

  async ask(question: Question, { inSteps, chat }: Asking, signal: AbortSignal): Promise<Answer> {
    const { maxTokens, format } = question;
    const prompt = this.promptFor(question, chat);
    if (inSteps) await this.readAllButLastStep(prompt, signal);
    const options = { num_predict: maxTokens, temperature: 0, repeat_penalty: 1 };
    const answer: Answer = { text: '', alternatives: [] };
    const request = { format, options, logprobs: true, top_logprobs: 8 };
    for await (const { message, logprobs } of this.send(prompt, request, signal)) {
      answer.text += message.content;
      for (const { top_logprobs: top = [] } of logprobs ?? []) {
        answer.alternatives.push(top.map(({ token, logprob }) => ({ token, probability: Math.exp(logprob) })));
      }
    }
    return answer;
  }

  /** Has Ollama read the start of a later prompt, in steps. It sends nothing if that has been read. */
  async warm(prefix: Prompt, signal: AbortSignal): Promise<void> {
    await this.readAllButLastStep(prefix, signal);
    if (!this.cache.holds(prefix)) await this.read(prefix, signal);
  }

  /** Behind the chat, unless the cache has none of it to keep, or the window no room for both. */
  private promptFor({ messages, maxTokens }: Question, chat: Prompt | undefined): Prompt {
    if (!chat || !this.cache.holds({ ...chat, messages: chat.messages.slice(0, 1) })) return { messages };
    const continued = behindChat(chat, messages);
    return this.roomAfter(continued) > maxTokens ? continued : { messages };
  }

  private async readAllButLastStep(prompt: Prompt, signal: AbortSignal): Promise<void> {
    for (let step = this.cache.nextStep(prompt); !step.isWhole; step = this.cache.nextStep(prompt)) {
      this.cache.noteStep(step.tokens, await this.read({ ...prompt, messages: step.messages }, signal));
    }
  }

  /** Gives the milliseconds that it took, less any loading of the model. */
  private async read(prompt: Prompt, signal: AbortSignal): Promise<number> {
    const started = performance.now();
    let loadingMs = 0;
    // To Ollama, 0 means no limit.
    for await (const response of this.send(prompt, { options: { num_predict: 1 } }, signal)) {
      loadingMs = (response.load_duration || 0) / 1e6;
    }
    return performance.now() - started - loadingMs;
  }

  private async *send(prompt: Prompt, own: Partial<ChatRequest>, signal: AbortSignal): AsyncGenerator<ChatResponse> {
    const { messages, tools = [] } = prompt;
    const request = {
      ...own,
      model: this.name,
      messages: messages.map(ollamaMessage),
      tools: tools.length > 0 ? tools.map(ollamaTool) : undefined,
      options: { ...own.options, num_ctx: this.window },
    };
    signal.throwIfAborted();
    this.cache.hold(prompt);
    try {
      for await (const response of this.server.chat(request, signal)) {
        if (response.done && tools.length === 0) this.calibration.observe(messages, response.prompt_eval_count);
        yield response;
      }
    } catch (error) {
      if (!signal.aborted) this.cache.hold({ messages: [] });
      throw error;
    }
  }

  private roomAfter({ messages, tools = [] }: Prompt): number {
    const { count } = this.calibration;
    return this.window - messageTokens(messages, count) - toolTokens(tools, count);
  }
}

function ollamaMessage({ role, content, toolCalls, answers }: ChatMessage): Message {
  const calls = toolCalls?.map(({ name, input }) => ({ function: { name, arguments: input } }));
  return { role, content, tool_calls: calls, tool_name: answers?.name };
}

function ollamaTool({ name, description, inputSchema }: Tool): OllamaTool {
  return { type: 'function', function: { name, description, parameters: inputSchema } };
}
