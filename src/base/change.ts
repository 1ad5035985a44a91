const CHANGE_VERBS =
  'changed|moved|switched|switching|renamed|replaced|migrated|upgraded|downgraded|rewritten|bumped|raised|lowered|increased|reduced|dropped|retired|took over|joined|started (?:at|as|using)';
const SINCE = String.raw`(?:as of|from|starting|since) (?:today|this|next|last|here|\w+day)|going forward|these days|nowadays`;
/** The "now" of "now run the tests", "for now" and "ok now" is none. */
const NOW = String.raw`(?<=\w )(?<!\b(?:for|right|and|ok|so|just|but) )now|now (?:I|we)(?! (?:want|need|can|should|have|get|see))`;
const CHANGE = new RegExp(
  String.raw`\b(?:${NOW}|${SINCE}|${CHANGE_VERBS}|any ?more|no longer|instead|actually|change of)\b|^update\W `,
  'i',
);
const CORRECTION =
  /\b(?:wrong|mistaken?|incorrect|correction|typo|mis(?!sed)(?:spoke|heard|spelt|\w+ed)|mixed \w* ?up|I meant|my bad|scratch that)\b/i;

/** Whether an English text says that something is no longer as it was. */
export function tellsOfChange(text: string): boolean {
  return CHANGE.test(text);
}

/** Whether it says that something never was so. */
export function tellsOfMistake(text: string): boolean {
  return CORRECTION.test(text);
}
