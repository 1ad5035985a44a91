import { LIMITS } from '../base/limits';
import { negations } from '../base/terms';

const FILLER = String.raw`(?:(?:actually|really|in fact|now|called|named|spel(?:t|led)) )*`;
const BARE_VALUE = new RegExp(
  String.raw`^(?:it|he|she|they|that|(?:his|her|its|their) (?:real |actual )?name)(?:['’]?s|['’]re| is| are| was| should (?:be|read|have been)) ${FILLER}(\S+?(?: \S+?){0,2}?)(?:,.*| not\b.*| actually| now| really)?$`,
  'i',
);
const OLD_VALUE = /^([^,]*\b(?:is|are|called|named) )([^\s,]+(?: [^\s,]+){0,2})(,.*)?$/;

/** "She's actually Marit" gives "Marit": all that a clause says, when it leaves its subject to an earlier fact. */
export function bareValue(clause: string): string | undefined {
  const value = BARE_VALUE.exec(clause)?.[1];
  return value && negations(value) === 0 ? value : undefined;
}

/** "User's designer is called Maren" with another name. Nothing when it is not plain which words the value replaces. */
export function withValue(fact: string, value: string): string | undefined {
  const [, frame, old = '', rest = ''] = OLD_VALUE.exec(fact) ?? [];
  if (!frame || negations(frame + old) > 0 || shapeOf(old) !== shapeOf(value)) return undefined;
  const corrected = frame + value + rest;
  return corrected.length <= LIMITS.factCharacters ? corrected : undefined;
}

/** A name stands in for a name, a number for a number and "in Bergen" for "in Oslo". Dictation has no capitals. */
function shapeOf(value: string): string {
  const opening = /^(?:an?|the|in|on|at|from|for)\b/i.exec(value)?.[0].toLowerCase();
  if (opening) return opening === 'an' ? 'a' : opening;
  if (/^\d/.test(value)) return 'number';
  return /^\p{Lu}/u.test(value) ? 'name' : `${value.split(' ').length} words`;
}
