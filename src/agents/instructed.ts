import { sentences, words } from '../base/text';
import { type Fact, quoteOf } from '../facts/fact';
import { shortHash } from '../storage/scratch';

/** What an agent reads in its own instruction files, and so need not be told. */
export interface Instructed {
  says(text: string): boolean;
  has(fact: Fact): boolean;
}

export const NOT_INSTRUCTED = /* @__PURE__ */ instructedBy([]);

/**
 * It compares whole sentences, less their filler words. "Do not use tabs" contains "use tabs", and a rule that is
 * wrongly held back costs more than one that is said twice.
 */
export function instructedBy(gists: readonly string[]): Instructed {
  const said = new Set(gists);
  const says = (text: string): boolean =>
    said.size > 0 && text !== '' && sentences(text).every((sentence) => said.has(gistOf(sentence)));
  return { says, has: (fact) => says(fact.text) || (!fact.isEdited && says(quoteOf(fact))) };
}

/** A hash for each sentence of these files, so that none of their text is kept. */
export function gistsIn(files: readonly string[]): string[] {
  return [...new Set([...new Set(files.flatMap(statementsIn))].map(gistOf))].filter(Boolean);
}

function gistOf(sentence: string): string {
  const telling = words(sentence).filter((word) => !/^(?:a|an|the|please|always|we|you|should|must)$/.test(word));
  return telling.length > 0 ? shortHash(telling.join(' ')) : '';
}

const LIST_MARK = /^[ \t>]*(?:[-*+]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] )?/gm;
const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&#64;': '@', '&#35;': '#' };

/** A line may be a point by itself or a part of a wrapped paragraph, so it counts as both. */
function statementsIn(markdown: string): string[] {
  const text = markdown
    .replaceAll('\r', '')
    .replace(LIST_MARK, '\n')
    .replace(/&(?:lt|gt|#64|#35);/g, (entity) => ENTITIES[entity] ?? entity);
  return [...sentences(text), ...sentences(text.replace(/(?<=[^\n])\n(?=[^\n])/g, ' '))];
}
