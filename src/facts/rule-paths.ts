// Whether a rule's words limit it to some paths. In doubt they do not: the rule is then in every prompt, where its words
// still say where it holds, whereas a wrong limit would keep it out of prompts that need it.
import { sentences } from '../base/text';
import { isFile, leadingPlaces } from './path-names';

const STATED = /^For files matching ((?:`[^`]+`(?:, )?)+): /;

/** A rule with its patterns in its words, so that it keeps them through an edit and in any file that it is written to. */
export function forFilesMatching(patterns: readonly string[], rule: string): string {
  if (patterns.length === 0) return rule;
  return `For files matching ${patterns.map((one) => `\`${one.replaceAll('`', '?')}\``).join(', ')}: ${rule}`;
}

const ALSO_ELSEWHERE =
  /\b(?:elsewhere|(?:every|any)(?:where|thing) else|otherwise|outside|other (?:files|folders|code))\b/i;
const WORKING = String.raw`(?:when(?:ever)?|while|if|before) (?:\S+ ){0,2}?(?:work|edit|touch|chang|modify|writ)\w*(?: (?:code|files?|anything))?(?: (?:in|on|under|inside))?`;
const WITHIN = '(?:in|inside(?: of)?|within|under)';
/** "In pkg/old/ …", "When you edit *.sql files …", "Testing: For anything under web/ …" */
const OPENS_WITH_PLACE = new RegExp(
  String.raw`^(?:[^:]{1,60}: )?(?:(?:no|and|but|also|actually|please|from now on|until [^,]{1,50}),? )*(?:${WORKING}|for(?: (?:\w+ ){1,2}?${WITHIN})?|${WITHIN}) `,
  'i',
);
const FIRST_PLACE = new RegExp(String.raw`^(.{1,120}?) (?:(?:anywhere )?${WITHIN}|${WORKING}) `, 'i');

const FORBIDS = /^(?:\S+ ){0,3}?(?:do(?:es)? not|do(?:es)?n['’]?t|never|no|avoid|stop|must not)\b/i;
const PRESCRIBES = /^(?:\S+ ){0,3}?(?:uses?|prefers?|indents?)\b/i;
/** "Tests go in tests/" is needed before the work gets there. */
const PLACES_SOMETHING =
  /\b(?:only|put|go|live|belong|keep|store|place|save|create|commit|move|look|search|forget|anywhere but|except)s?\b/i;
/** "The helper in lib/" says where something is found. */
const POINTS_AT_SOMETHING =
  /\b(?:the|our|my|those|these|existing|shared|what\S*)\b(?! (?:files|code|tests)$)|\b(?:helper|util|utilitie|wrapper|client|component|fixture|script|template|hook|constant|token|type|schema|factorie|function|config|one|defined|found)s?$/i;
const SUBJECT =
  /^(?:(?:all|any|every|the|new) )?(?:code|files?|tests?|everything|anything|nothing)$|^(?:all|every) \w+$/i;
const ANOTHER_CLAUSE = /[,;]|\b(?:and|but|because)\b/i;
const ANOTHER_RULE = /(?:;|\band) (?:always|never|do not|don['’]t)\b/i;

/** The patterns of the only paths for which a statement holds. Nothing if it holds anywhere, whatever paths it mentions. */
export function pathsOf(text: string): string[] | undefined {
  const stated = STATED.exec(text)?.[1];
  if (stated) return [...stated.matchAll(/`([^`]+)`/g)].map(([, pattern = '']) => pattern);
  if (ALSO_ELSEWHERE.test(text)) return undefined;
  const [first = [], ...later] = sentences(text.replace(/\*\*([\w ,:'’]+)\*\*/g, '$1')).map(limitIn);
  return first.length > 0 ? [...new Set([first, ...later].flat())] : undefined;
}

function limitIn(sentence: string): string[] {
  const [head = '', ...tail] = sentence.split(/; |, (?:and|but) (?=in |under )/);
  const opening = openingPlaces(head);
  if (opening.length > 0) return [...opening, ...tail.flatMap(openingPlaces)];

  const [whole, before] = FIRST_PLACE.exec(sentence.replace(/^No, /i, '')) ?? [];
  if (!whole || !before || ANOTHER_CLAUSE.test(before) || PLACES_SOMETHING.test(before)) return [];
  const { patterns, rest } = leadingPlaces(sentence.replace(/^No, /i, '').slice(whole.length));
  if (ANOTHER_RULE.test(rest)) return [];
  if (SUBJECT.test(before)) return /\b(?:be|is|are) (?:re)?used\b/i.test(rest) ? [] : patterns;
  if (/ (?:when|while|if|before)/i.test(whole.slice(before.length))) return patterns;
  if (FORBIDS.test(before))
    return /\b(?:the|our|those|these)\b(?! (?:files|code|tests)$)/i.test(before) ? [] : patterns;
  const namesAFile = patterns.some((pattern) => isFile(pattern) && !pattern.includes('*'));
  return PRESCRIBES.test(before) && !POINTS_AT_SOMETHING.test(before) && !namesAFile ? patterns : [];
}

function openingPlaces(clause: string): string[] {
  // A label is tried without, too: in "In src/: use tabs" the place is the label.
  return [clause.replace(/: .*/, ''), clause]
    .map((text) => [text, OPENS_WITH_PLACE.exec(text)?.[0]] as const)
    .map(([text, opening]) => (opening ? leadingPlaces(text.slice(opening.length)).patterns : []))
    .reduce((found, patterns) => (found.length > 0 ? found : patterns));
}
