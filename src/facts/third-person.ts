import { capitalise } from '../base/text';

const OPENING_FILLER =
  /^(?:(?:and|but|so|also|oh|well|btw|fyi|actually|since|because|as|that|um|uh),? )+(?=(?:i|i['’]?m|my|we|our|the)\b)/i;
const ADVERBS = String.raw`(?:(?:(?!(?:rely|fly|apply|reply|supply) )[a-z]+ly|also|always|never|only|just|now|still|often|do not|no longer|already|sometimes|all|both|much|even|kinda),? )*`;
/** A pronoun, and not part of a name such as "oh-my-zsh", "dana.me" or "I/O". */
const pronoun = (forms: string): string => String.raw`(?<![\w./@-])(?:${forms})(?![\w-]|[./]\w)`;
const SUBJECT = new RegExp(
  String.raw`(?<![\w./@-]|\b(?:type|phase|part|use|named|called) )(i|we)(?:(['’]?(?:m|ve)|['’](?:re|d|ll))\b|(,? ${ADVERBS})([a-z]+(?:['’]t)?)\b|$)`,
  'gi',
);
/** "I live in Oslo and work at Norvik". Only verbs that cannot be taken for a noun there. */
const SECOND_VERB =
  /(?<=^User(?:'s team)? .*\b(?:and|but) )(?:(?:work|live|code|deploy)(?= (?:at|in|on|for|as|from|with|to)\b)|(?:am|have|use|prefer|love|hate|write|speak|teach|don['’]t)(?= (?!cases?\b)\w))/g;
/** Where "we" is a household and not a team, what holds for it holds for the user. */
const HOME_LIFE =
  /\b(?:kids?|children|sons?|daughters?|baby|cats?|dogs?|puppy|kitten|married|wedding|apartment|we live)\b/i;

const USER_AS_SUBJECT = String.raw`User (?!.*\b(?:that|who|which|when|because|if|he|she|they|his|her|their|thinks?|knows?|said|says)\b.*\bmy\b)`;
const ABOUT_A_THING = String.raw`my (?:favou?rite \w+|name|role|job|editor|shell|os|stack|laptop|machine) is (?=.*(?:,| and) my\b)`;
/** One more "my", where it plainly points back to the user. After "my sister", "their" could be hers, so it stays "User's". */
const THEIR = new RegExp(
  String.raw`^((?:${USER_AS_SUBJECT}|${ABOUT_A_THING})(?:(?!\bmy\b).)*)${pronoun('my')}(?!.*\bmy\b)`,
  'i',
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
  /^(?:can|cannot|cant|could|will|wont|would|shall|should|may|might|must|was|is|has|does|had|did|didnt|got|went|left|quit|took|made|built|wrote|bought|sold|grew|came|became|began|gave|lost|kept|chose|ran|spent|found|met|taught|learnt|broke|won|said|told|thought|knew|saw|felt|fell|led|held|paid|sent|forgot|brought|drove|spoke|been|\w*[^e\W]ed|agreed|\w*[aeiouy]\w*ing|\w+'t|\w*[^su]s|and|at|in|on|a|the)$/;

/**
 * Turns "I use fish" into "User uses fish". A model that reads "my cat is Milo" in its notes takes the cat for its own.
 * It changes pronouns and their verbs and nothing else, so unlike a model it cannot invent.
 */
export function thirdPerson(clause: string): string {
  const isAtHome = HOME_LIFE.test(clause);
  const reword = (person: string, contraction?: string, adverbs = '', verb = '', before = ''): string => {
    const subject = person.toLowerCase() === 'i' || isAtHome ? 'User' : "User's team";
    if (contraction) return `${subject} ${CONTRACTIONS.get(contraction.replace(/['’]/, '').toLowerCase()) ?? ''}`;
    // "My wife and I live in Oslo" stays in the plural.
    if (!verb || /^my \w+ and $/i.test(before)) return `${subject}${adverbs}${verb}`;
    if (/do not/i.test(adverbs)) return `${subject}${adverbs.replace(/do not/i, 'does not')}${verb}`;
    return `${subject}${adverbs}${conjugate(verb)}`;
  };
  const opened = clause.replace(OPENING_FILLER, '');
  const text = opened
    .replace(SUBJECT, (_, person: string, contraction?: string, adverbs?: string, verb?: string, index?: number) =>
      reword(person, contraction, adverbs, verb, opened.slice(0, index)),
    )
    .replace(SECOND_VERB, (verb, index: number, whole: string) =>
      /\b(?:to|can|will|must|would|should|not)\b|n['’]t/.test(whole.slice(0, index)) ? verb : conjugate(verb),
    )
    .replace(THEIR, '$1their')
    .replace(new RegExp(pronoun(String.raw`my|^mine|(?<=\b(?:of|is|are) )mine`), 'gi'), "User's")
    .replace(new RegExp(pronoun('ours?'), 'gi'), isAtHome ? "User's" : "the team's")
    .replace(new RegExp(pronoun('[Mm]e|myself'), 'g'), 'User')
    .replace(new RegExp(pronoun('(?<!the )us'), 'g'), isAtHome ? 'User' : 'the team');
  // A tool's name keeps its spelling: "pnpm" is not "Pnpm".
  return /^(?:the|an?|always|never|use|no|all|this|every|don['’]?t|do)\b/.test(text) ? capitalise(text) : text;
}

function conjugate(verb: string): string {
  if (/^[A-Z]{2,}$/.test(verb)) return conjugate(verb.toLowerCase()).toUpperCase();
  const lowerCase = verb.toLowerCase().replace('’', "'");
  const irregular = IRREGULAR.get(lowerCase);
  if (irregular) return irregular;
  if (UNCHANGED.test(lowerCase)) return verb;
  if (/[^aeiou]y$/.test(lowerCase)) return `${verb.slice(0, -1)}ies`;
  return /(?:s|[cs]h|x|z)$/.test(lowerCase) ? `${verb}es` : `${verb}s`;
}
