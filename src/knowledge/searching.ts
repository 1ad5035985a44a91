import type { Comparer } from '../facts/place-facts';
import { embedQuery, type Query } from '../facts/query';
import type { Embedders } from '../models/ports';
import type { Knowledge } from './knowledge';
import { approvedEmbedder, loadedTagger } from './models';
import type { Uses } from './services';

/** With an embedding if one can be had, else for keywords alone. */
export async function queryFor(
  services: Uses<'knowledge' | 'log'> & { ollamas: Embedders },
  text: string,
  signal: AbortSignal,
): Promise<Query> {
  const catalogue = await services.ollamas.catalogue(signal).catch(() => undefined);
  try {
    return await embedQuery(text, await approvedEmbedder(services, catalogue), signal);
  } catch (error) {
    services.log(`Recall went by keywords alone: ${String(error)}`);
    return { text };
  }
}

/** Without Ollama it does nothing, and recall goes by keywords. */
export async function embedNewFacts(services: Uses<'knowledge' | 'ollamas'>, signal: AbortSignal): Promise<void> {
  const { knowledge, ollamas } = services;
  const basis = await knowledge.basis();
  const facts = await knowledge.facts.inForce();
  if (facts.length === 0) return;
  const embedder = await approvedEmbedder(services, await ollamas.catalogue(signal).catch(() => undefined));
  if (!embedder) return;
  try {
    await knowledge.recall.vectors.fill(facts, embedder, signal);
  } finally {
    if (!(await basis.stands())) await dropStaleVectors(knowledge);
  }
}

export async function dropStaleVectors({ recall, facts }: Knowledge): Promise<void> {
  await recall.vectors.keepOnly(await facts.inForce());
}

export function comparerFor(
  services: Uses<'knowledge' | 'log' | 'ollamas'>,
  tagger: Comparer['tagger'],
  signal: AbortSignal,
): Comparer {
  const { facts, recall } = services.knowledge;
  return { facts, recall, tagger, query: (text) => queryFor(services, text, signal) };
}

/** For when the user is waiting: an embedding that is slow to come is done without. */
export async function quickComparer(
  services: Uses<'knowledge' | 'log' | 'ollamas' | 'tagger'>,
  isEnglish = true,
): Promise<Comparer> {
  return comparerFor(services, isEnglish ? await loadedTagger(services) : undefined, AbortSignal.timeout(5000));
}

/**
 * Brings the archive's index up to date, with at most so many new embeddings. False if more wait. Without an embedding
 * model, the keywords are all there is to do.
 */
export async function indexArchive(
  services: Uses<'knowledge' | 'ollamas'>,
  signal: AbortSignal,
  most?: number,
): Promise<boolean> {
  const { index } = services.knowledge.archive;
  // Before the first passage there is nothing to ask Ollama for.
  if (await index.isEmpty()) await index.follow(signal);
  if (await index.isEmpty()) return true;
  const embedder = await approvedEmbedder(services, await services.ollamas.catalogue(signal).catch(() => undefined));
  return index.unlessComplete(embedder?.name ?? '', async () => {
    await index.follow(signal);
    return !embedder || index.embed(embedder, signal, most);
  });
}
