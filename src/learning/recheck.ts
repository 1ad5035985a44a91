// An earlier tagger took much for lasting that was about the task at hand. What it saved can be read again, once.
import { join } from 'node:path';
import { z } from 'zod';
import { IMPORT_SESSION, RESTORED } from '../archive/session';
import { IMPORTED_PREFIX } from '../archive/session-logs';
import { refusal } from '../base/problem';
import { type Fact, isEndorsed, PROPOSED, type StoredFact } from '../facts/fact';
import type { Knowledge } from '../knowledge/knowledge';
import { loadedTagger } from '../knowledge/models';
import type { Uses } from '../knowledge/services';
import { TOLD } from '../knowledge/told';
import type { Tagger } from '../models/tagger/port';
import { StoredFile } from '../storage/stored-file';
import { LIKELY } from './certainty';

const offerSchema = z.object({ version: z.literal(1), isAnswered: z.boolean() });

function offerOf({ folders }: Knowledge): StoredFile<z.infer<typeof offerSchema>> {
  const empty = { version: 1, isAnswered: false } as const;
  return new StoredFile(join(folders.global, 'recheck.json'), { schema: offerSchema, empty });
}

/** Until the user has answered, in any project. A store that today's tagger filled has nothing to check. */
export async function isRecheckOffered(knowledge: Knowledge): Promise<boolean> {
  return !(await offerOf(knowledge).read()).isAnswered && (await knowledge.facts.inForce()).some(isUnchecked);
}

export async function closeRecheckOffer(knowledge: Knowledge): Promise<void> {
  await offerOf(knowledge).update((offer) => ({ ...offer, isAnswered: true }));
}

/**
 * Marks, in every project, which of them the tagger doubts. Those stay in force, and the inbox asks. Gives how many it
 * read, and how many it doubts that this project does not see.
 */
export async function recheck(
  services: Uses<'elsewhere' | 'knowledge' | 'log' | 'tagger'>,
  signal: AbortSignal,
): Promise<{ checked: number; doubtedElsewhere: number }> {
  const tagger = await loadedTagger(services);
  if (!tagger)
    throw refusal('Checking memories needs the tagger, which did not load. Sunwell: Show Log has the cause.');
  const total = { checked: 0, doubtedElsewhere: 0 };
  for (const knowledge of [services.knowledge, ...(await services.elsewhere())]) {
    const verdicts = new Map<string, StoredFact['check']>();
    for (const fact of (await knowledge.facts.inForce()).filter(isUnchecked)) {
      signal.throwIfAborted();
      const isDoubted = !(await wouldBeSaved(tagger, fact));
      verdicts.set(fact.id, isDoubted ? 'doubted' : 'passed');
      if (isDoubted && knowledge !== services.knowledge) total.doubtedElsewhere++;
    }
    total.checked += verdicts.size;
    await knowledge.commit(({ facts }) =>
      facts.change((fact) => (verdicts.has(fact.id) && !fact.check ? { ...fact, check: verdicts.get(fact.id) } : fact)),
    );
  }
  await closeRecheckOffer(services.knowledge);
  return total;
}

/** Learned by an earlier tagger from English words that are still there, and never touched by the user. */
function isUnchecked(fact: Fact): boolean {
  const { check, gist, topic, text, mentions } = fact;
  if (check || gist || isEndorsed(fact)) return false;
  const [{ session, quote }] = mentions;
  // An import does not record whether it was of a chat or of the user's own list, whose lines are kept as written.
  const isImported = session === IMPORT_SESSION || session.startsWith(IMPORTED_PREFIX);
  if (!quote || (isImported && (topic === 'rule' || quote === text))) return false;
  return !mentions.some((mention) => [TOLD, RESTORED, PROPOSED].includes(mention.session));
}

/** A quote has lost the message around it, so it needs less than the certainty that saves a new fact. */
async function wouldBeSaved(tagger: Tagger, { mentions }: Fact): Promise<boolean> {
  for (const quote of new Set(mentions.flatMap(({ quote }) => quote || []))) {
    const { spans } = await tagger.tag(quote);
    if (spans.some(({ label, probability }) => label === 'fact' && probability >= LIKELY)) return true;
  }
  return false;
}
