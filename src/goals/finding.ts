import { EVERYDAY_TERMS } from '../base/everyday-terms';
import { LIMITS } from '../base/limits';
import { REDACTED } from '../base/redaction';
import { negations, terms } from '../base/terms';
import { capitalise, sentences, trimClause } from '../base/text';
import type { Priority } from '../base/vocabulary';
import { withDates, withoutDates } from '../facts/dates';
import { thirdPerson } from '../facts/third-person';

export interface FoundGoal {
  text: string;
  quote: string;
  priority: Priority;
  nextAction?: string;
}

/** How a message bears on a goal that is already on the agenda. */
export interface GoalNews {
  isDone: boolean;
  nextAction?: string;
}

const INTENT =
  /^(?:(?:my|our|the) (?:\w+ )?(?:goal|aim|plan|objective|target) is(?: to)?|(?:I|we)(?:['’]?(?:m|re|d)| am| are| would)? (?:really )?(?:want|need|plan|hope|aim|have|intend|like|trying|planning|hoping|aiming|going) to) /i;
const URGENT =
  /(?<!\bnot )\b(?:urgent\w*|asap|top priority|high priority|critical|deadline|(?:by|before|due) (?:tomorrow|(?:mon|tues|wednes|thurs|fri)day))\b/i;
const UNHURRIED = /\b(?:some ?day|eventually|no (?:rush|hurry)|not urgent|low priority|at some point|one day)\b/i;
const NEXT_ACTION =
  /\b(?:(?:next|first) (?:step|action|up)(?: for [^,:]{1,60}?)?(?: is(?: to)?|:|,)|(?:next|first),? (?:I|we)(?:['’]ll| will| need to| have to| must| should)|next:) ([^;?]{3,})$/i;
const FINISHED =
  /\b(?:(?:I|we)(?:['’]?ve| have)? (?:\w+ )?(?:finished|completed|shipped|wrapped up)|(?:is|are|['’]s) (?:now |finally |all )?(?:done|finished|complete|shipped|fixed)|(?:['’]m|am|['’]re|are) (?:finally )?done with)\b|^(?:finally |just )?(?:finished|completed|shipped|done with)\b/i;
const NOT_YET =
  /\?|\b(?:when|once|until|after|before|if|almost|nearly|half\w*|mostly|part\w*|step|phase|some|first|start\w*|plan\w*)\b/i;

/** What is done to a goal's subject, and is left out when people speak of it: "the importer" for "Ship the importer". */
const DOING = new Set(terms('ship fix write build add release complete implement finally just wrapped'));

/** From the clauses that the tagger marked. `own` is the user's own prose, without quotations. */
export function goalsIn(goals: readonly { quote: string; context: string }[], own: string, saidAt: Date): FoundGoal[] {
  return goals.map(({ quote, context }) => ({
    text: withDates(
      capitalise(thirdPerson(quote.replace(INTENT, ''))).slice(0, LIMITS.factCharacters),
      saidAt,
      LIMITS.factCharacters,
    ),
    quote,
    priority: UNHURRIED.test(context) ? 'low' : URGENT.test(context) ? 'high' : 'normal',
    nextAction: goals.length === 1 ? nextActionIn(own.replace(quote, ''), saidAt) : undefined,
  }));
}

/** Nothing when the message does not speak of the goal. */
export function newsOf(goal: string, own: string, saidAt: Date): GoalNews | undefined {
  const about = sentences(own).filter((sentence) => speaksOf(goal, sentence));
  if (about.length === 0) return undefined;
  const isDone = about.some(
    (sentence) =>
      FINISHED.test(sentence) && !NOT_YET.test(sentence) && negations(sentence) === 0 && isAllOf(goal, sentence),
  );
  return { isDone, nextAction: isDone ? undefined : nextActionIn(own, saidAt) };
}

/** Whether two wordings are one goal: one has no telling word that the other lacks. */
export function isSameGoal(a: string, b: string): boolean {
  const [first, second] = [tellingTerms(a), tellingTerms(b)];
  const shared = first.filter((term) => second.includes(term)).length;
  return (
    shared > 0 && shared === Math.min(first.length, second.length) && shared * 2 > Math.max(first.length, second.length)
  );
}

function speaksOf(goal: string, sentence: string): boolean {
  const wanted = subjectTerms(goal);
  const said = new Set(terms(sentence));
  const shared = wanted.filter((term) => said.has(term)).length;
  return shared > 0 && shared >= Math.min(2, wanted.length) && shared * 3 >= wanted.length;
}

/** With one word in common, "the importer's tests are done" is about something else than "Ship the importer". */
function isAllOf(goal: string, sentence: string): boolean {
  return subjectTerms(goal).length > 1 || subjectTerms(sentence).length === 1;
}

function subjectTerms(text: string): string[] {
  return tellingTerms(text).filter((term) => !DOING.has(term));
}

function tellingTerms(text: string): string[] {
  return [...new Set(terms(withoutDates(text)))].filter((term) => !EVERYDAY_TERMS.ofGoals.has(term));
}

function nextActionIn(prose: string, saidAt: Date): string | undefined {
  return sentences(prose)
    .filter((sentence) => sentence.length <= LIMITS.factCharacters && !sentence.includes(REDACTED))
    .map((sentence) => withDates(trimClause(NEXT_ACTION.exec(sentence)?.[1] ?? ''), saidAt, LIMITS.factCharacters))
    .find(Boolean);
}
