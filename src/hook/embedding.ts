import type { Settings } from '../base/settings';
import { MINUTE } from '../base/time';
import { baselines, type Query } from '../facts/query';
import type { Outlet } from '../knowledge/view';
import type { Embedders } from '../models/ports';
import { quickEmbedder } from '../models/quick-embedder';
import { ageOf, readScratchJson, removeScratch, writeScratch } from '../storage/scratch';
import { DEADLINE_MS } from './deadline';
import { hookFile } from './prepared';

/** Long enough for Ollama to load a small model. Once that has passed in vain, the next prompts wait less. */
const PATIENCE_MS = { usual: DEADLINE_MS * 0.3, whileStalled: DEADLINE_MS * 0.06 };
const STALLED_FOR_MS = 5 * MINUTE;

/** Embeds a prompt, and keeps on the disk what a longer-lived process would keep in memory. */
export class Embedding {
  private readonly files: Record<'baselines' | 'stalled', string>;
  private onSent?: (model: string) => void;

  constructor(storage: string) {
    this.files = { baselines: hookFile(storage, 'baselines'), stalled: hookFile(storage, 'stalled') };
  }

  readonly from = (settings: Settings): Embedders => ({
    catalogue: async (signal) => {
      const token = process.env.SUNWELL_OLLAMA_TOKEN?.trim();
      const embedder = await quickEmbedder(settings, signal, { token, onSent: this.onSent });
      return { embedder: () => embedder };
    },
  });

  /** For keywords alone if Ollama is down or late. `meanwhile` starts once Ollama is at work. */
  async query(outlet: Outlet, text: string, meanwhile: (model: string) => Promise<void>): Promise<Query> {
    const kept = readScratchJson<Record<string, number>>(this.files.baselines, (all) =>
      Object.values(all).every((baseline) => typeof baseline === 'number' && Math.abs(baseline) < 1),
    );
    for (const [model, baseline] of Object.entries(kept ?? {})) baselines.set(model, baseline);
    const known = baselines.size;
    const isStalled = ageOf(this.files.stalled) < STALLED_FOR_MS;
    const late = new AbortController();
    // Timers run before sockets are read, so an answer that came while this process was busy gets one more turn.
    const timer = setTimeout(
      () => setImmediate(() => late.abort()),
      isStalled ? PATIENCE_MS.whileStalled : PATIENCE_MS.usual,
    );
    this.onSent = (model) => void meanwhile(model);
    const query = await outlet.query(text, late.signal).finally(() => clearTimeout(timer));
    if (baselines.size > known) writeScratch(this.files.baselines, JSON.stringify(Object.fromEntries(baselines)));
    if (query.embedding && isStalled) removeScratch(this.files.stalled);
    if (!query.embedding && late.signal.aborted && !isStalled) writeScratch(this.files.stalled, '');
    return query;
  }
}
