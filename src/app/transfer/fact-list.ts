import { derivedId } from '../../base/ids';
import { LIMITS } from '../../base/limits';
import { messageOf, refusal } from '../../base/problem';
import { REDACTED, redact } from '../../base/redaction';
import { count } from '../../base/text';
import type { StoredFact } from '../../memory/fact';
import { factText } from '../../memory/fact-store';
import { IMPORT_SESSION } from '../../memory/session';
import type { Person } from '../person';

/** Checks every line, and stops at the first that is past a limit. */
export function readFactList(path: string, text: string): string[] {
  const facts: string[] = [];
  for (const { 0: line, index } of text.matchAll(/\S[^\r\n]*/g)) {
    if (facts.length === LIMITS.factsPerScope)
      throw refusal(`${path}: Sunwell keeps at most ${count(LIMITS.factsPerScope, 'fact')}, and it has more.`);
    try {
      if (/[\0\uFFFD]/.test(line)) throw refusal('It is not UTF-8 text. Save the file as UTF-8.');
      // Tidying the spaces in a line of many megabytes would take long, only to refuse it.
      if (line.length > LIMITS.messageBytes) throw refusal(`A fact can have ${LIMITS.factCharacters} characters.`);
      facts.push(factText(line));
    } catch (error) {
      const number = text.slice(0, index).replace(/[^\r\n]+|\r(?=\n)/g, '').length + 1;
      throw refusal(`${path}, line ${number}: ${messageOf(error)} Nothing was imported.`);
    }
  }
  return facts;
}

export async function importFactList({ knowledge, clock }: Person, checked: readonly string[]): Promise<string[]> {
  const redacted = (await redact(checked.join('\n'))).text.split('\n');
  const harmless = redacted.filter((line) => line && !line.includes(REDACTED));
  const known = new Set((await knowledge.facts.inForce()).map((fact) => fact.text));
  const mention = { turn: clock.newId(), session: IMPORT_SESSION, at: clock.now().toISOString() };
  const facts = [...new Set(harmless)]
    .filter((line) => !known.has(line))
    .map((line): StoredFact => ({
      // The same at each import, so that a line that was forgotten stays so.
      id: derivedId(IMPORT_SESSION, line),
      text: line,
      topic: 'other',
      mentions: [{ ...mention, quote: line }],
    }));
  const added = await knowledge.facts.add('global', facts);
  return [
    `Imported ${count(added.length, 'fact')}.`,
    ...(harmless.length > facts.length ? [`Already known: ${harmless.length - facts.length}.`] : []),
    ...(facts.length > added.length
      ? [`Forgotten or changed since an earlier import: ${facts.length - added.length}.`]
      : []),
    ...(checked.length > harmless.length
      ? [`Left out ${count(checked.length - harmless.length, 'line')} with a secret.`]
      : []),
  ];
}
