import { capitalise, oneLine, sentences } from '../base/text';

/** A rule is recalled alone, so it has to carry the headings and lead-ins that give it its meaning: its labels. */

const NEGATION = new RegExp(
  String.raw`(?<![\p{L}-])(?:never|(?:do|must|should|shall|may|can) ?not|(?:do|must|should|ca)n['’]?t(?:['’]?s)?|not(?= to\b| allowed| permitted)|no-nos?|avoid(?:ed)?|forbidden|prohibit(?:ed|ions)|banned|disallowed|discouraged|off[- ]limits|anti-? ?patterns?|niemals|verboten|vermeiden|jamais|interdits?|éviter|nunca|prohibido|proibido|evitar|никогда|нельзя|запрещено)(?![\p{L}-])|禁止|不要|避免|금지|[❌🚫⛔✗✘]\uFE0F?`,
  'giu',
);
/** They turn an item round just as much, but cannot be taken out of a label. */
const WARNING =
  /\b(?:bad|wrong|incorrect|mistakes?|pitfalls?|smells?|red flags?|deprecated|out of (?:scope|bounds)|non-goals?|no|not|stop|refrain|restrict(?:ed|ions?)|skip|omit|ignored?|exclu(?:ded?|sions?)|reject(?:ed)?|unsupported|obsolete|stay away|steer clear|gotchas?|traps?|den(?:y|ied)|(?:deny|block|black) ?list(?:ed)?)\b/i;
const BOTH =
  /\b(?:do['’]?s|do|always|patterns|practices|allowed)\s*(?:and|&|\/|vs\.?)\s*(?:do|never|anti|avoid|forbidden)/i;
const FILLER =
  /\b(?:you|we|please|absolutely|strictly|ever|always|do|does|to|be|is|are|any|of|the|a|these|this|those|following|follow|things?|what|that|here|list|rules?|guidelines?|conventions?|instructions?|notes?|general|important|critical|hard|key|core|must|should|actions?|practices?|patterns?)\b/gi;
const CONDITION = /^(?:when(?:ever)?|while|if|unless|before|after|during|for|in|inside|on|only|under)\s/i;
const DIRECTIVE =
  /^(?:always|ask|prefer(?:red)?|use|allowed|optional)\b|\b(?:only|approval|permission)\b|`|\w\/(?:\s|$)/i;
const AFFIRMATION =
  /^(?:do|do['’]?s|always|good|correct|right|better|preferred|allowed|exceptions?|(?:(?:do|use) (?:this )?)?instead)$/i;

const NEGATIVE_VERB = String.raw`(?:never|do not|don['’]?t|avoid|(?:you |we )?(?:(?:must|should|shall|may) ?(?:not|never|n['’]t)|cannot|can['’]t))\b`;
/** Only the main clause counts: "commit code that does not compile" still needs its "Never". */
const SAYS_NO = new RegExp(
  [
    String.raw`^(?:(?:please|we|you) )?${NEGATIVE_VERB}`,
    String.raw`^(?:no|nothing|nobody|none|under no|niemals|nie|ne|jamais|nunca|никогда|не)\s|^(?:禁止|不要)`,
    String.raw`^(?:(?:when|if|in|for|on)\s[^,:]{1,60},|[^,:;]{1,30}:) ${NEGATIVE_VERB}`,
    String.raw`^(?:(?!\b(?:that|which|who|where|what|if|when|unless|because|so|as|you)\b)[^,;:(—.]){1,60} (?:(?:must|should|shall|may) ?(?:not|never|n['’]t)|(?:is|are) (?:never|not allowed|forbidden|banned|prohibited))\b`,
  ].join('|'),
  'iu',
);
const SAYS_YES = /^(?:always (?!\w+ing\b)|instead\b|(?:do|good|correct|use instead|exception):)/i;
const IMPERATIVE =
  /^(?:use|run|keep|write|add|prefer|avoid|never|always|no|do|don|be|make|follow|test|commit|check|ask|update|document|handle|validate|pin|squash|sign|lint|format|log)\b/i;

/** The text after its labels. A negation is neither lost nor doubled. */
export function inContext(labels: readonly string[], text: string): string {
  let result = text;
  let inner = text;
  let isSettled = false;
  for (const label of labels.toReversed()) {
    isSettled ||=
      saysNo(inner) || saysYes(inner, label) || (inner !== text && (isNegative(inner) || isAffirmation(inner)));
    const kept = isSettled && isNegative(label) ? withoutNegation(label) : label;
    if (kept) result = `${kept}: ${result}`;
    inner = label;
  }
  return result;
}

/** A heading or a lead-in as it goes before a rule, or nothing if it only says that rules follow. */
export function labelOf(written: string): string {
  const label = oneLine(written.replace(/\*\*|^__|__(?=:?$)/g, ''))
    .replace(/^\d+[.)] /, '')
    .replace(/ ?(?:[:：…!]|\.{1,3})$/, '');
  if (isNegative(label) || isAffirmation(label)) return label.replace(/^(don['’]?t)['’]?s$/i, '$1');
  return substanceOf(label) ? label : '';
}

export function isNegative(label: string): boolean {
  return label.search(NEGATION) >= 0 && !BOTH.test(label);
}

/** "Never", "Do not", "Things to avoid". */
export function isBareNegation(label: string): boolean {
  return isNegative(label) && !substanceOf(label.replace(NEGATION, ' '));
}

/** Most headings only sort the rules. These say when one holds, or which way round. */
export function changesMeaning(heading: string): boolean {
  const words = plain(heading);
  return (
    !BOTH.test(words) &&
    (isNegative(heading) || WARNING.test(words) || CONDITION.test(words) || DIRECTIVE.test(heading))
  );
}

/** "Do" says nothing, unless it stands under "Don't". */
export function isAffirmation(label: string): boolean {
  return AFFIRMATION.test(plain(label));
}

/** A name or a command, which says nothing without its heading. */
export function isFragment(text: string, mostWords = 1): boolean {
  const words = plain(text.replace(/`[^`]*`/g, '')).match(/\S*\p{L}\S*/gu) ?? [];
  return !words[0] || (words.length <= mostWords && !/[.!。]$/.test(text) && !IMPERATIVE.test(words[0]));
}

/** Before a list: "When you add a route:", "**Testing**", "What we don't want", "Avoid these in tests." */
export function isLeadIn(text: string): boolean {
  if (/(?:[:：…]|\.{3})[*_]*$|^\*\*[^*]+[^*.!]\*\*$/.test(text) || isBareNegation(text)) return true;
  const last = sentences(text).at(-1) ?? '';
  const pointsAhead = /\b(?:these|the following|below)\b|^(?:what|things)\b|\b(?:never|not|avoid)[.*]*$/i.test(last);
  return (pointsAhead && (isNegative(last) || WARNING.test(last))) || (text.length < 60 && isFragment(text, 3));
}

/** A lead-in that is no rule by itself. */
export function isLabel(text: string): boolean {
  return text.length < 80 && (isBareNegation(text) || (/[:：][*_]*$/.test(text) && text.split(' ').length <= 3));
}

export function isCommanding(text: string): boolean {
  return /\b(?:always|must|should|important|warning|caution|note|use|prefer)\b/i.test(text) || isNegative(text);
}

function saysNo(text: string): boolean {
  return SAYS_NO.test(
    text
      .slice(0, 300)
      .replace(/`[^`]*`/g, 'x')
      .replace(/[*_]/g, '')
      .replace(/^\P{L}+/u, ''),
  );
}

function saysYes(text: string, label: string): boolean {
  // "Prefer X" completes "Never", but is the remedy under "Avoid".
  if (/^\W*prefer /i.test(text)) return !/never|not|n['’]?t\b/i.test(label);
  return /^[✅✓✔]/u.test(text) || SAYS_YES.test(text.replace(/[*_]/g, ''));
}

/** "In production, never" leaves "In production". A label that is a rule itself, "Never log tokens", stays whole. */
function withoutNegation(label: string): string {
  const [first = '', ...later] = label.split(NEGATION);
  const [before, after] = [substanceOf(first), substanceOf(later.join(' '))];
  if (after && !CONDITION.test(after)) return label;
  const trimmed = (part: string): string => part.replace(/^[\s,:–—-]+|[\s,:–—-]+$/g, '');
  const condition = /\b(?:when|while|if|unless|before|after|during|for|in|inside|on|only|under)\b.*/i.exec(
    later.join(' '),
  );
  return capitalise([before && trimmed(first), after && (condition?.[0] ?? after)].filter(Boolean).join(' '));
}

function substanceOf(label: string): string {
  return plain(label.replace(FILLER, ' '));
}

function plain(text: string): string {
  return oneLine(text.replace(/[^\p{L}\p{N}'’&/]+/gu, ' '));
}
