import { type Style, TRAIT_VALUES } from '../base/vocabulary';
import type { Preference } from './observation';
import { languageName } from './wording';

/** "Short functions" and "long names" are about code, not about answers. */
const NOT_OF_CODE = String.raw`(?![- ](?:\w+ )?(?:names?|functions?|methods?|lines?|files?|variables?|commits?|flags?|options?|comments?|term|running|circuit\w*)\b)`;
/** "Remember details" and "as long as" say nothing of length. */
const DETAIL = String.raw`(?<=\b(?:in|into|more|less|much|great|full|every|no|without|skip the|all the|lots of|likes?|wants?|prefers?|gives?) )details?`;
const LONG = String.raw`(?<!\b(?:as|how|no) )long(?:er)?`;

/** How a guide or a mode's prompt, in plain English, speaks of each style. */
const CUES: [Style, RegExp][] = [
  [
    'length:brief',
    new RegExp(
      String.raw`\b(?:brief(?:ly)?|brevity|short(?:er)?|concise(?:ly)?|terse|succinct|to the point)\b${NOT_OF_CODE}`,
      'g',
    ),
  ],
  [
    'length:detailed',
    new RegExp(
      String.raw`\b(?:detailed|${DETAIL}|thorough(?:ly)?|${LONG}|lengthy|expansive|in[- ]depth|elaborate|verbose|wordy|comprehensive)\b${NOT_OF_CODE}`,
      'g',
    ),
  ],
  ['tone:casual', /\b(?:casual(?:ly)?|informal(?:ly)?|relaxed|laid[- ]back|chatty)\b/g],
  ['tone:formal', /\b(?:formal(?:ly|ity)?|professional(?:ly)?)\b/g],
  ['directness:blunt', /\b(?:blunt(?:ly)?|direct|frank(?:ly)?|harsh|brutal(?:ly)?|candid)\b/g],
  ['directness:gentle', /\b(?:gentle|gently|encouraging|supportive|tactful|sugar-?coat\w*|soften\w*)\b/g],
  ['format:code-first', /\b(?:code[- ]first|(?:start|lead|begin) with (?:the )?code)\b/g],
  ['format:steps', /\b(?:step[- ]by[- ]step|numbered (?:steps|lists?))\b/g],
  ['format:bullets', /\bbullet(?:s|ed)?\b/g],
  ['format:prose', /\b(?:prose|paragraphs)\b/g],
  ['depth:beginner', /\b(?:beginners?|novices?|basics|simple terms)\b/g],
  ['depth:expert', /\b(?:experts?|advanced|senior)\b/g],
  ['examples:wanted', /\bexamples\b/g],
  ['emoji:wanted', /\bemojis?\b/g],
  ['initiative:ask-first', /\b(?:ask(?:s|ed)? (?:\w+ )?(?:first|before)|asking|confirm(?:ation)? (?:first|before))\b/g],
  ['initiative:just-do', /\b(?:go ahead|just do|take the initiative)\b/g],
];

const NEGATION =
  /\b(?:no|not|never|without|avoid\w*|skip\w*|dislikes?|hates?|stop|than|instead of|over|less|fewer|do(?:es)?nt|\w+n['’]t)\b(?:(?!\b(?:but|and)\b)[^,.;:!?。！？\n]){0,30}$/;

const ASKS_FOR_LANGUAGE =
  /\b(?:repl(?:y|ies)|answers?|respon(?:d|ses)|write|speak)\b[^,.;:!?。！？\n]{0,20}?\bin (\p{L}+)/gu;

/** The styles that a text asks for. "Never wordy" asks for `length:brief`. */
export function mentionedStyles(text: string): Preference[] {
  const lowerCase = text.toLowerCase();
  const styles = CUES.flatMap(([style, cue]) =>
    [...lowerCase.matchAll(cue)].flatMap(({ index }) => {
      const [trait, value] = style.split(':') as [keyof typeof TRAIT_VALUES, string];
      if (!isNegated(lowerCase, index)) return [{ trait, value }];
      const others = TRAIT_VALUES[trait].filter((other) => other !== value);
      return others.length === 1 ? others.map((other) => ({ trait, value: other })) : [];
    }),
  );
  const languages = [...lowerCase.matchAll(ASKS_FOR_LANGUAGE)].flatMap(({ index, 0: request, 1: name = '' }) => {
    const code = namedLanguage(name);
    return code && !isNegated(lowerCase, index + request.length) ? [{ trait: 'language' as const, value: code }] : [];
  });
  return [...styles, ...languages];
}

function isNegated(text: string, index: number): boolean {
  return NEGATION.test(text.slice(Math.max(0, index - 50), index));
}

export function contradicts(text: string, preferences: readonly Preference[]): boolean {
  return mentionedStyles(text).some((mention) =>
    preferences.some(({ trait, value }) => trait === mention.trait && value !== mention.value),
  );
}

let codesByName: Map<string, string> | undefined;

/** The code of the language that a word names, in English or in that language itself. */
export function namedLanguage(word: string): string | undefined {
  codesByName ??= new Map([...languageNames(), ['mandarin', 'zh'], ['farsi', 'fa']]);
  return codesByName.get(word.toLowerCase());
}

const LANGUAGES =
  `af am ar az be bg bn ca cs cy da de el en eo es et eu fa fi fr ga gu ha he hi hr hu hy id ig is it ja ka kk
kn ko lt lv mk ml mr ms ne nl no pa pl pt ro ru sk sl sq sr sv sw ta te th tl tr uk ur uz vi yo zh zu`.split(/\s/);

function languageNames(): [string, string][] {
  return LANGUAGES.flatMap((code) =>
    ['en', code].map((locale): [string, string] => [languageName(code, locale).toLowerCase(), code]),
  );
}
