import { words } from '../base/text';
import type { BuiltInMode } from '../base/vocabulary';
import type { SpanLabel, TaggedSpan } from '../models/tagger/port';
import { mentionedStyles } from '../style/mentioned-styles';
import { styleKey } from '../style/observation';
import { overlaps } from '../base/ranges';

/** What stands around the one word of a bare wish: "please be a bit more", "you are way too", "in reviews". */
const FRAME = new Set(
  `a always am and answers are be being bit but don dont far for from general in is it just keep less lot more much no not now
  on please pls re replies s so stop t that them things this too very way you your code review reviews brainstorm brainstorms
  brainstorming when during can use fine ok okay welcome again`.split(/\s+/),
);
const CLAUSE = /(?:(?! (?:and|but) )[^,;:.!?\n])+/g;
const PLAIN = 0.9;

/**
 * The tagger learned from whole clauses, and is unsure of a wish of two or three words. Where a clause is one word of
 * style in a plain frame ("less formal please"), that word decides. It counts where the tagger also saw a wish, or where the
 * message says nothing else; after "write a commit message", "keep it short" is about the commit message.
 */
export function withPlainWishes(text: string, spans: readonly TaggedSpan[]): TaggedSpan[] {
  const clauses = [...text.matchAll(CLAUSE)]
    .map(({ index, 0: clause }) => {
      const body = clause.replace(/^\s*(?:(?:and|but) )?/, '');
      return { start: index + clause.length - body.length, end: index + clause.length, body, label: plainStyle(body) };
    })
    .filter(({ body }) => words(body).some((word) => !FRAME.has(word)));
  // A lone word may be the answer to a question.
  const saysNothingElse = clauses.every(({ label }) => label) && (words(text).length > 1 || /er\W*$/.test(text));
  let result = [...spans];
  for (const { start, end, body, label } of clauses) {
    const touching = spans.filter((span) => overlaps(span, { start, end }));
    const isInLongerWish = touching.some((span) => span.label === label && span.probability >= PLAIN);
    if (!label || isInLongerWish || !(saysNothingElse || touching.some((span) => span.label.includes(':')))) continue;
    const boundTo = { value: namedContext(body) ?? touching[0]?.boundTo.value ?? 'general', probability: PLAIN };
    const wish = {
      start,
      end,
      label,
      probability: PLAIN,
      personal: 1,
      topic: { value: 'other', probability: PLAIN },
      boundTo,
    } as const;
    // A span that reaches beyond the clause with another label may be a second wish, and stays.
    result = [
      ...result.filter(
        (span) => !touching.includes(span) || (span.label !== label && (span.start < start - 4 || span.end > end)),
      ),
      wish,
    ];
  }
  return result.sort((a, b) => a.start - b.start);
}

function plainStyle(clause: string): SpanLabel | undefined {
  const asked = clause.replace(/^I (?:prefer|like|want) (?=.*\b(?:answers|replies)\b)/i, '');
  if (words(asked).filter((word) => !FRAME.has(word)).length !== 1) return undefined;
  const [style, another] = stylesAskedFor(clause);
  return another ? undefined : (style as SpanLabel | undefined);
}

/** The styles that a user's words ask for by name. "Too formal" asks for the opposite. */
export function stylesAskedFor(text: string): string[] {
  return [...new Set(mentionedStyles(text.replace(/\btoo\b/gi, 'less')).map(styleKey))];
}

/** The built-in mode that a wish names as its occasion. */
export function namedContext(text: string): BuiltInMode | undefined {
  const named = /\b(?:in|during|for|when)(?: \w+){0,2} (review|brainstorm)/i.exec(text)?.[1]?.toLowerCase();
  return named === undefined ? undefined : named === 'review' ? 'code-review' : 'brainstorm';
}
