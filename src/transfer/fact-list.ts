import { stripVTControlCharacters } from 'node:util';
import { IMPORT_SESSION } from '../archive/session';
import { derivedId } from '../base/ids';
import { LIMITS } from '../base/limits';
import { refusal } from '../base/problem';
import { redact, REDACTED } from '../base/redaction';
import { count, oneLine } from '../base/text';
import type { StoredFact } from '../facts/fact';
import type { Uses } from '../knowledge/services';
import { describeLeftOut, HOLDS_A_SECRET, type LeftOut, TOO_LONG } from './left-out';
import { inContext, isNegative, labelOf } from './rule-context';

export interface FactList {
  /** `written` is the line with its bullet. */
  facts: { line: number; text: string; written: string }[];
  leftOut: LeftOut[];
}

const BULLET = /^(?:[-*+•]|\d{1,3}[.)]) (?=\D)/;

/** One fact a line. A line that is too long costs only itself, and the lines under "Never:" keep their negation. */
export function readFactList(path: string, text: string): FactList {
  const list: FactList = { facts: [], leftOut: [] };
  let negation: { label: string; isHeading: boolean; hasItems: boolean } | undefined;
  let [line, end, lines] = [1, 0, 0];
  for (const { 0: written, index } of text.matchAll(/\S[^\r\n]*/g)) {
    if (++lines > LIMITS.factsPerScope)
      throw refusal(`${path}: Sunwell keeps at most ${count(LIMITS.factsPerScope, 'fact')}, and it has more.`);
    const breaks = text.slice(end, index).replace(/[^\r\n]+|\r(?=\n)/g, '').length;
    [line, end] = [line + breaks, index + written.length];
    if (breaks > 1 && negation?.hasItems && !negation.isHeading) negation = undefined;
    // Tidying a line of many megabytes would take long, only to leave it out.
    const fact = written.length > LIMITS.messageBytes ? written : oneLine(stripVTControlCharacters(written));
    if (fact.length > LIMITS.statementCharacters) {
      list.leftOut.push({ line, text: fact, reason: TOO_LONG });
      continue;
    }
    if (!/[\p{L}\p{N}]/u.test(fact)) continue;
    const heading = /^#+ (.*)|^[=─━═*-]{3,} (.*) [=─━═*-]{3,}$/.exec(fact)?.slice(1).join('');
    if (heading !== undefined || fact.endsWith(':')) {
      const label = labelOf(heading ?? fact);
      negation = isNegative(label) ? { label, isHeading: heading !== undefined, hasItems: false } : undefined;
      if (!negation) list.leftOut.push({ line, text: fact, reason: 'it is a heading' });
    } else if (negation) {
      negation.hasItems = true;
      const negated = inContext([negation.label], fact.replace(BULLET, ''));
      if (negated.length > LIMITS.statementCharacters) list.leftOut.push({ line, text: fact, reason: TOO_LONG });
      else list.facts.push({ line, text: negated, written: negated });
    } else list.facts.push({ line, text: fact.replace(BULLET, ''), written: fact });
  }
  return list;
}

export async function importFactList(
  { knowledge, clock, settings }: Uses<'clock' | 'knowledge' | 'settings'>,
  { facts: all, leftOut }: FactList,
): Promise<string[]> {
  // As one text, since a key or a list of codes may run over several lines.
  const redacted = (await redact(all.map(({ text }) => text).join('\n'), [], { keepsLines: true })).text.split('\n');
  const isSecret = all.map(({ text }, index) => redacted[index] !== text || text.includes(REDACTED));
  const harmless = all.filter((_, index) => !isSecret[index]);
  const secret = all.flatMap(({ line }, index) =>
    isSecret[index] ? [{ line, text: '', reason: HOLDS_A_SECRET }] : [],
  );
  const known = new Set((await knowledge.facts.all()).flatMap(({ text, retired }) => (retired ? [] : [text])));
  const mention = { turn: clock.newId(), session: IMPORT_SESSION, at: clock.now().toISOString() };
  const isSuggested = settings()['learning.approveFirst'] || undefined;
  const facts = harmless
    .filter(({ text, written }) => !known.has(text) && !known.has(written) && known.add(text))
    .map(({ text, written }): StoredFact => ({
      // The same at each import, so that a line that was forgotten stays so.
      id: derivedId(IMPORT_SESSION, written),
      text,
      topic: 'other',
      mentions: [{ ...mention, quote: text }],
      isSuggested,
    }));
  const added = await knowledge.commit((draft) => draft.facts.add('global', facts));
  return [
    isSuggested ? `Waiting in the inbox: ${count(added.length, 'fact')}.` : `Imported ${count(added.length, 'fact')}.`,
    ...(harmless.length > facts.length ? [`Already known: ${harmless.length - facts.length}.`] : []),
    ...(facts.length > added.length
      ? [`Forgotten or changed since an earlier import: ${facts.length - added.length}.`]
      : []),
    ...(await describeLeftOut([...leftOut, ...secret])),
  ];
}
