import { join } from 'node:path';
import { z } from 'zod';
import { derivedId } from '../base/ids';
import { terms } from '../base/terms';
import { sentenceRanges } from '../base/text';
import { StoredFile } from '../storage/stored-file';

/** The salted hashes of a phrase's terms. Text has the phrase when it has all of them. */
const phraseSchema = z.array(z.string());
export type Phrase = z.infer<typeof phraseSchema>;

/** All that a purge needs to start again after a crash, without the text that it is to remove. */
const tombstoneSchema = z.object({
  salt: z.string(),
  /** Facts, observations and goals. */
  items: z.array(z.string()),
  /** The salted hashes of the free wishes, by which versions are rid of them. */
  wishes: z.array(z.string()),
  /** Turns to be emptied, with their replies. */
  turns: z.array(z.string()),
  /** Removed wherever they stand. */
  subjects: z.array(phraseSchema),
  /** Removed from the chats in which the items were said (`sessions`) or recalled. */
  traces: z.array(phraseSchema),
  sessions: z.array(z.string()),
});
export type Tombstone = z.infer<typeof tombstoneSchema>;

/** `count` goes up when a purge starts and again when it ends, since text read in between may be about to go. */
const tombstonesSchema = z.object({ version: z.literal(1), count: z.int(), unfinished: z.array(tombstoneSchema) });
export type Tombstones = z.infer<typeof tombstonesSchema>;

export function openTombstones(folder: string): StoredFile<Tombstones> {
  return new StoredFile(join(folder, 'forgetting.json'), {
    schema: tombstonesSchema,
    empty: { version: 1, count: 0, unfinished: [] },
  });
}

/** Finds and removes phrases that it knows only by their hashes. */
export class PhraseFinder {
  private readonly hashes = new Map<string, string>();

  constructor(private readonly salt: string) {}

  /** Leaves out texts that have no terms, which every text would match. */
  phrases(texts: readonly string[]): Phrase[] {
    return texts
      .map((text) => this.hashesOf(terms(text).length > 0 ? terms(text) : stopWordNames(text)))
      .filter((phrase) => phrase.length > 0);
  }

  has(text: string, phrases: readonly Phrase[]): boolean {
    if (phrases.length === 0) return false;
    // "feedMilo" and "milo2" hold the name too.
    const split = text.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\p{N})/gu, ' ');
    const whole = split === text ? text : `${text} ${split}`;
    const present = new Set(this.hashesOf([...terms(whole), ...stopWordNames(whole)]));
    return phrases.some((phrase) => phrase.every((hash) => present.has(hash)));
  }

  /** The text without the sentences that have one of the phrases. */
  scrub(text: string, phrases: readonly Phrase[]): string {
    if (!this.has(text, phrases)) return text;
    const all = sentenceRanges(text).map(({ start, end }) => text.slice(start, end));
    const kept = all.filter((sentence) => !this.has(sentence, phrases));
    return kept.length === all.length ? text : kept.join('').trim();
  }

  private hashesOf(all: readonly string[]): string[] {
    return all.map((term) => {
      const hash = this.hashes.get(term) ?? derivedId(this.salt, term);
      this.hashes.set(term, hash);
      return hash;
    });
  }
}

/** Names that `terms` takes for stop words. "Will it build?" and "Don't" name nobody. */
function stopWordNames(text: string): string[] {
  return (
    text.match(/\b(?:Will|May|Don)\b(?!['’]t| (?:I|we|you|he|she|it|they|th(?:e|is|at|ese|ere)|my|an?|do|be)\b)/g) ?? []
  );
}
