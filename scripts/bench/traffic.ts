import { EventEmitter, once } from 'node:events';
import type { Sunwell } from '../../src/app/api';
import type { Attachment } from '../../src/base/chat';
import type { Evidence } from '../../src/protocol/evidence';
import { NEVER } from '../eval/harness';

type Kind = 'reply' | 'question' | 'read-ahead';

interface Request {
  kind: Kind;
  model: string;
  sentAt: number;
  received: string;
}

export interface TimedTurn {
  evidence: Evidence;
  mode: string;
  reply: string;
  /** From the message to the request. */
  ownMs: number;
  /** From the message to the first token. */
  firstTokenMs: number;
  readingMs: number;
}

/** Sees each request that Sunwell sends to a generative model, by standing in for the global `fetch`. */
export class Traffic {
  readonly requests: Request[] = [];
  private readonly events = new EventEmitter();
  private readonly realFetch = globalThis.fetch;

  /** Where the replies are not the point: `reply` is the most tokens that one may have, or the text of all, and then no model is asked. */
  constructor(reply: number | string) {
    globalThis.fetch = async (url, init) => {
      if (!String(url).endsWith('/api/chat')) return this.realFetch(url, init);
      const sentAt = performance.now();
      const body = JSON.parse(init?.body as string) as {
        model: string;
        messages: { content: string }[];
        format?: object;
        options: { num_predict: number };
      };
      const kind = body.format ? 'question' : body.options.num_predict === 1 ? 'read-ahead' : 'reply';
      const request: Request = { kind, model: body.model, sentAt, received: '' };
      this.requests.push(request);
      this.events.emit('request', request);
      if (typeof reply === 'string') {
        const confirmation = { lasting: true, fact: body.messages.at(-1)?.content.split('Clause: ').at(-1) };
        const content = kind === 'question' ? JSON.stringify(confirmation) : reply;
        return Response.json({ message: { role: 'assistant', content }, done: true });
      }
      if (kind === 'reply') body.options.num_predict = reply;
      const response = await this.realFetch(url, { ...init, body: JSON.stringify(body) });
      const copier = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, controller) {
          request.received += Buffer.from(chunk).toString();
          controller.enqueue(chunk);
        },
      });
      return new Response(response.body?.pipeThrough(copier), response);
    };
  }

  /** Resolves when background work next sends a request to this model. */
  async nextBackgroundRequest(model: string, signal: AbortSignal): Promise<void> {
    for (;;) {
      const [request] = (await once(this.events, 'request', { signal })) as [Request];
      if (request.kind !== 'reply' && request.model === model) return;
    }
  }

  async timeTurn(sunwell: Sunwell, session: string, text: string, attachments?: Attachment[]): Promise<TimedTurn> {
    const seen = { mode: '', reply: '', firstTokenMs: NaN, evidence: undefined as Evidence | undefined };
    const started = performance.now();
    for await (const event of sunwell.runTurn(session, { text, attachments }, NEVER)) {
      if (event.type === 'error') throw new Error(event.problem.message);
      if (event.type === 'accepted') seen.mode = event.mode;
      if (event.type === 'prompt') seen.evidence = event.evidence;
      if (event.type === 'text' && !seen.reply) seen.firstTokenMs = performance.now() - started;
      if (event.type === 'text') seen.reply += event.text;
    }
    const request = this.requests.findLast(({ kind }) => kind === 'reply');
    if (!seen.evidence || !request) throw new Error(`No reply came to "${text}".`);
    return { ...seen, evidence: seen.evidence, ownMs: request.sentAt - started, readingMs: readingTime(request) };
  }

  restore(): void {
    globalThis.fetch = this.realFetch;
  }
}

/** Ollama's own time for reading the prompt, from the last line of its answer. */
function readingTime({ received }: Request): number {
  return Number(/"prompt_eval_duration":(\d+)/.exec(received)?.[1]) / 1e6;
}
