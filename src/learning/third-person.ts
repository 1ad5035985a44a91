import { capitalise } from '../base/text';

const OPENING_FILLER =
  /^(?:(?:and|but|so|also|oh|well|btw|fyi|actually|since|because|as|that|um|uh),? )+(?=(?:i|i['’]?m|my|we|our|the)\b)/i;
const ADVERBS = String.raw`(?:(?:[a-z]+ly|also|always|never|only|just|now|still|often|do not|no longer|already|sometimes|all|both|much|even|kinda) )*`;
const SUBJECT = new RegExp(
  String.raw`\b(i|we)(?![/.]\w)(?:(['’]?(?:m|ve)|['’](?:re|d|ll))\b| (${ADVERBS})([a-z]+(?:['’]t)?)\b)`,
  'gi',
);

const CONTRACTIONS = new Map([
  ['m', 'is'],
  ['re', 'is'],
  ['ve', 'has'],
  ['d', 'would'],
  ['ll', 'will'],
]);
const IRREGULAR = new Map([
  ['am', 'is'],
  ['are', 'is'],
  ['were', 'was'],
  ['have', 'has'],
  ['do', 'does'],
  ['go', 'goes'],
  ["don't", "doesn't"],
  ['dont', "doesn't"],
  ["haven't", "hasn't"],
  ['havent', "hasn't"],
  ["aren't", "isn't"],
  ['need', 'needs'],
]);
const UNCHANGED =
  /^(?:can|cannot|cant|could|will|wont|would|shall|should|may|might|must|was|had|did|didnt|got|went|left|quit|took|made|built|wrote|bought|sold|grew|came|became|began|gave|lost|kept|chose|ran|spent|found|met|taught|\w+ed|\w+ing|\w+'t|\w*[^s]s|and|at|in|on|a|the)$/;

/**
 * Turns "I use fish" into "User uses fish". A model that reads "my cat is Milo" in its notes takes the cat for its own.
 * It changes pronouns and their verbs and nothing else, so unlike a model it cannot invent.
 */
export function thirdPerson(clause: string): string {
  const text = clause
    .replace(OPENING_FILLER, '')
    .replace(SUBJECT, (_, pronoun: string, contraction?: string, adverbs: string = '', verb: string = '') => {
      const subject = pronoun.toLowerCase() === 'i' ? 'User' : "User's team";
      if (contraction) return `${subject} ${CONTRACTIONS.get(contraction.replace(/['’]/, '').toLowerCase()) ?? ''}`;
      if (/do not/i.test(adverbs)) return `${subject} ${adverbs.replace(/do not/i, 'does not')}${verb}`;
      return `${subject} ${adverbs}${conjugate(verb)}`;
    })
    .replace(/\b(?:my|mine)\b/gi, "User's")
    .replace(/\bours?\b/gi, "the team's")
    .replace(/\b(?:[Mm]e|myself)\b/g, 'User')
    .replace(/\bus\b(?!-)/g, 'the team');
  // A tool's name keeps its spelling: "pnpm" is not "Pnpm".
  return /^(?:the|an?|always|never|use|no|all|this|every|don['’]?t|do)\b/.test(text) ? capitalise(text) : text;
}

function conjugate(verb: string): string {
  const lowerCase = verb.toLowerCase().replace('’', "'");
  const irregular = IRREGULAR.get(lowerCase);
  if (irregular) return irregular;
  if (UNCHANGED.test(lowerCase)) return verb;
  if (/[^aeiou]y$/.test(lowerCase)) return `${verb.slice(0, -1)}ies`;
  return /(?:ss|[cs]h|x|z)$/.test(lowerCase) ? `${verb}es` : `${verb}s`;
}
