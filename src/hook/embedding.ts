import { statSync } from 'node:fs';
import type { Settings } from '../base/settings';
import { MINUTE } from '../base/time';
import { baselines, type Query } from '../facts/query';
import type { Outlet } from '../knowledge/view';
import type { Embedders } from '../models/ports';
import { quickEmbedder } from '../models/quick-embedder';
import { readScratchJson, removeScratch, writeScratch } from '../storage/scratch';
import { hookFile } from './prepared';

/** Long enough for Ollama to load a small model. Once that has passed in vain, the next prompts wait less. */
const PATIENCE_MS = { usual: 1500, whileStalled: 300 };
const STALLED_FOR_MS = 5 * MINUTE;

/** Embeds a prompt, and keeps on the disk what a longer-lived process would keep in memory. */
export class Embedding {
  private readonly files: Record<'baselines' | 'stalled', string>;

  constructor(storage: string) {
    this.files = { baselines: hookFile(storage, 'baselines'), stalled: hookFile(storage, 'stalled') };
  }

  readonly from = (settings: Settings): Embedders => ({
    async catalogue(signal) {
      const embedder = await quickEmbedder(settings, process.env.SUNWELL_OLLAMA_TOKEN?.trim(), signal);
      return { embedder: () => embedder };
    },
  });

  /** For keywords alone if Ollama is down or late. Never rejects. */
  async query(outlet: Outlet, text: string): Promise<Query> {
    const kept = readScratchJson<Record<string, number>>(this.files.baselines, (all) =>
      Object.values(all).every((baseline) => typeof baseline === 'number' && Math.abs(baseline) < 1),
    );
    for (const [model, baseline] of Object.entries(kept ?? {})) baselines.set(model, baseline);
    const known = baselines.size;
    const stalledMs = statSync(this.files.stalled, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const isStalled = Math.abs(Date.now() - stalledMs) < STALLED_FOR_MS;
    const late = AbortSignal.timeout(isStalled ? PATIENCE_MS.whileStalled : PATIENCE_MS.usual);
    const query = await outlet.query(text, late).catch((): Query => ({ text }));
    if (baselines.size > known) writeScratch(this.files.baselines, JSON.stringify(Object.fromEntries(baselines)));
    if (query.embedding && stalledMs) removeScratch(this.files.stalled);
    if (!query.embedding && late.aborted && !isStalled) writeScratch(this.files.stalled, '');
    return query;
  }
}
