// What English wording says about a message. These only weigh and annotate: in another language, keywords decide.

const INTERJECTION = String.raw`^\W*(?:(?:oh|ah|hm+|ugh|well)\W+)?`;
const ASSENT = new RegExp(
  String.raw`${INTERJECTION}(?:y(?:es|eah?|ep|up)|ok(?:ay)?|sure|agreed?|exactly|right|fine|perfect|great|good|nice|love|sounds|makes sense|please(?: do|[.,!])|go (?:ahead|for|on|with)|do (?:it|so)|let['’]?s (?:do|go)|that(?:['’]?s| works)|the (?:first|second|third|last|former|latter)|option \w)(?!\w)`,
  'i',
);
const REFERS_BACK =
  /\b(?:do (?:that|the same)|like that|that way|(?:stick|keep) (?:to|with) (?:that|it)|from now on)\b/i;
const DISSENT = new RegExp(
  String.raw`${INTERJECTION}(?:no(?:pe|t)?|nah|wait|stop|wrong|undo|revert|don['’]?t|never)\b`,
  'i',
);
const OFFER = /\?|\b(?:can|could|would|should|might|may|shall|suggest|recommend|propose|options?|[a-z]+['’]d)\b/i;

/** Whether a message accepts or corrects the assistant's last words. An "ok" after a report accepts nothing. */
export function answers(message: string, lastWords: string): boolean {
  if (DISSENT.test(message)) return true;
  return OFFER.test(lastWords)
    ? ASSENT.test(message) || REFERS_BACK.test(message)
    : ASSENT.test(message) && REFERS_BACK.test(message);
}

const ASKS_IN_GENERAL =
  /^\W*(?:what|why|how|who|where|when|which|is|are|does|explain|define|describe|compare|summari[sz]e|translate|tell me)(?:['’]?s)?\b/i;
const OF_THIS_WORK = /\b(?:we|us|our|my|this|these|here|should|did I)\b/i;

const POINTS = /\b(?:[Tt]he|[Ii]t|[Ii]|new|next|again)\b|\w[_/.]\w|[a-z][A-Z]/;
const CHANGES_CODE = /\b(?:add|create|build|implement|fix|update|remove|refactor|set up|make|show|run|test)s?\b/i;

/** Whether a message is about the work at hand. A `general` question could be put to an encyclopedia. */
export function concernOf(text: string): 'work' | 'unclear' | 'general' {
  if (OF_THIS_WORK.test(text)) return 'work';
  if (ASKS_IN_GENERAL.test(text)) return 'general';
  return POINTS.test(text) || CHANGES_CODE.test(text) ? 'work' : 'unclear';
}
