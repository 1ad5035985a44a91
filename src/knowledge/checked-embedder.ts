import type { Catalogue } from '../models/catalogue';
import type { Approved, Embedder } from '../models/ports';
import { approvedEmbedder, needsConsent, type Services } from './services';

/** For embedding many facts, which takes many requests: a revocation holds from the next of them. */
export async function embedderCheckedAtEachSend(
  services: Services,
  catalogue: Catalogue | undefined,
): Promise<Approved<Embedder> | undefined> {
  const embedder = await approvedEmbedder(services, catalogue);
  if (!embedder) return undefined;
  const embed: Embedder['embed'] = async (texts, signal) => {
    if (await approvedEmbedder(services, catalogue)) return embedder.embed(texts, signal);
    throw needsConsent(embedder.destination, 'index your memories there');
  };
  return { ...embedder, embed };
}
