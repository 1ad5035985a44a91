import { unescape } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ChatRequest, type ChatResponse, type ModelResponse, Ollama } from 'ollama/browser';
import { isToken } from '../base/assistants';
import { messageOf, SunwellError } from '../base/problem';
import { MINUTE } from '../base/time';
import { destinationOf } from './host';
import { type InstalledModel, missingModel } from './model-choice';
import { launchOllama, unreachable } from './ollama-process';
import { PromptTooLong } from './ports';

const LISTING_TIMEOUT_MS = 5000;
const TOKEN_HINT =
  ' If it needs a token, run "Sunwell: Set Ollama Token", or for the command line set SUNWELL_OLLAMA_TOKEN.';
const START_ATTEMPTS = 120;
/** Longer than Ollama's five minutes: a pause to think should not cost a reload and a cold cache. */
export const KEEP_ALIVE_MS = 30 * MINUTE;
const KEEP_ALIVE = `${KEEP_ALIVE_MS / MINUTE}m`;

/** Gives the bearer token of the server at an address, if it has one. */
export type TokenSource = (address: string) => Promise<string | undefined>;

/** One Ollama server. Every method rejects with the signal's reason when aborted, and otherwise with a `SunwellError`. */
export class OllamaServer {
  private readonly details = new Map<string, InstalledModel>();

  constructor(
    readonly host: URL,
    private readonly tokenFor?: TokenSource,
  ) {}

  /** Without a login, and the same however it was typed. */
  get address(): string {
    return this.host.origin + this.host.pathname.replace(/\/$/, '');
  }

  async installed(signal: AbortSignal): Promise<InstalledModel[]> {
    const client = this.client(AbortSignal.any([signal, AbortSignal.timeout(LISTING_TIMEOUT_MS)]));
    try {
      const { models } = await client.list();
      return await Promise.all(models.map((model) => this.describe(client, model)));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof SunwellError) throw error;
      const status = statusOf(error);
      if (!status && !(error instanceof SyntaxError)) throw await unreachable(this.host);
      const hint = status === 401 || status === 403 ? TOKEN_HINT : '';
      // Starting Ollama would not help: the address is taken.
      throw new SunwellError({
        kind: 'ollama-stopped',
        message: `What answers at ${this.host.host} is not Ollama, or does not let Sunwell in (${status ? `HTTP ${status}` : 'no JSON'}). Check the address.${hint}`,
        fix: { kind: 'open-settings', label: 'Open Settings' },
      });
    }
  }

  /** Always streams, because Node gives up on a request that stays silent for five minutes. */
  async *chat(request: Omit<ChatRequest, 'stream'>, signal: AbortSignal): AsyncGenerator<ChatResponse> {
    // Leaving the loop early would otherwise leave Ollama writing.
    const left = new AbortController();
    // Without `truncate`, Ollama cuts an overlong prompt silently, the system message first.
    const body = { think: false, keep_alive: KEEP_ALIVE, truncate: false, ...request, stream: true as const };
    try {
      yield* await this.client(AbortSignal.any([signal, left.signal])).chat(body);
    } catch (error) {
      throw await this.explain(error, request.model, signal);
    } finally {
      left.abort();
    }
  }

  async embed(model: string, input: readonly string[], signal: AbortSignal): Promise<number[][]> {
    try {
      const { embeddings } = await this.client(signal).embed({ model, input: [...input], keep_alive: KEEP_ALIVE });
      if (embeddings.length !== input.length) throw new Error(`${embeddings.length} vectors for ${input.length} texts`);
      return embeddings;
    } catch (error) {
      throw await this.explain(error, model, signal);
    }
  }

  async pull(
    model: string,
    onProgress: (completed: number, total: number) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const layers = new Map<string, { completed: number; total: number }>();
    const sum = (key: 'completed' | 'total'): number =>
      [...layers.values()].reduce((all, layer) => all + layer[key], 0);
    try {
      for await (const { digest, completed, total } of await this.client(signal).pull({ model, stream: true })) {
        if (digest && total) layers.set(digest, { completed: completed || 0, total });
        onProgress(sum('completed'), sum('total'));
      }
    } catch (error) {
      signal.throwIfAborted();
      await this.installed(signal);
      throw new SunwellError({
        kind: 'model-failed',
        message: `Ollama could not download ${model}: ${await this.withoutToken(error)}`,
        fix: { kind: 'download', label: 'Download Again', models: [model] },
      });
    }
  }

  /** Starts Ollama unless it is running, and waits until it answers. */
  async start(signal: AbortSignal): Promise<void> {
    const answers = (): Promise<boolean> => this.installed(signal).then(Boolean, () => false);
    if (await answers()) return;
    await launchOllama(this.host);
    for (let attempt = 0; attempt < START_ATTEMPTS && !(await answers()); attempt++) await sleep(250, null, { signal });
    await this.installed(signal);
  }

  private async describe(client: Ollama, listed: ModelResponse & { remote_host?: string }): Promise<InstalledModel> {
    const key = JSON.stringify([listed.name, listed.digest, listed.remote_host]);
    const known = this.details.get(key);
    if (known) return known;
    // One model that cannot be shown must not hide the others.
    const shown = await client.show({ model: listed.name }).catch(() => undefined);
    const info = Object.entries(shown?.model_info ?? {}) as [string, unknown][];
    const number = (suffix: string): number => Number(info.find(([name]) => name.endsWith(suffix))?.[1] ?? 0);
    const model: InstalledModel = {
      name: listed.name,
      destination: destinationOf(this.host, { name: listed.name, remoteHost: listed.remote_host }),
      kind: shown?.capabilities?.includes('embedding') ? 'embedding' : 'chat',
      parameters: number('.parameter_count') / 1e9,
      maxContext: number('.context_length') || Infinity,
      canUseTools: shown?.capabilities?.includes('tools') ?? false,
    };
    if (shown) this.details.set(key, model);
    return model;
  }

  /** The client's own `abort` ends every stream at once, so each request gets a client that carries its signal. */
  private client(signal: AbortSignal): Ollama {
    const { origin, pathname, username, password } = this.host;
    // A proxy in front of Ollama may want a login, which `fetch` refuses to take in an address.
    const login = Buffer.from(unescape(`${username}:${password}`)).toString('base64');
    return new Ollama({
      host: origin + pathname,
      headers: username ? { Authorization: `Basic ${login}` } : undefined,
      fetch: async (url, init) => {
        const headers = new Headers(init?.headers);
        const token = await this.token();
        if (token) headers.set('Authorization', `Bearer ${token}`);
        // Following a redirect could take a prompt to a host that the user never approved.
        return fetch(url, { ...init, headers, signal, redirect: 'error' });
      },
    });
  }

  private async token(): Promise<string | undefined> {
    const token = (await this.tokenFor?.(this.address))?.trim();
    if (!token || isToken(token)) return token;
    throw new SunwellError({
      kind: 'input',
      message: `The token for ${this.host.host} has a space, a line break or a character that is not ASCII.`,
    });
  }

  /** A proxy may quote the request in its error, and errors reach the log. */
  private async withoutToken(error: unknown): Promise<string> {
    const token = await this.token();
    return token ? messageOf(error).replaceAll(token, '[token]') : messageOf(error);
  }

  private async explain(error: unknown, model: string, signal: AbortSignal): Promise<SunwellError> {
    signal.throwIfAborted();
    if (statusOf(error) === 404) return missingModel(model);
    if (statusOf(error) === 400 && /context (?:length|size|window)/i.test(messageOf(error))) {
      return new PromptTooLong({
        kind: 'input',
        message: `The message does not fit the window of ${model}. Shorten it, or raise the setting contextTokens.`,
      });
    }
    await this.installed(signal);
    return new SunwellError({
      kind: 'model-failed',
      message: `${model} failed: ${await this.withoutToken(error)}`,
      fix: { kind: 'retry', label: 'Try Again' },
    });
  }
}

function statusOf(error: unknown): number | undefined {
  return (error as { status_code?: number }).status_code;
}
