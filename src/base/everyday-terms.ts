import { terms } from './terms';

const ANYWHERE = 'get new project code';
const WORKING = 'work team';
const USING = 'use like run go one';
const WANTING = 'want need make';

/** Terms that any two texts of a kind may share, so that sharing one shows nothing. */
export const EVERYDAY_TERMS = {
  /** "Done" and "next week" are in many a goal, and can be the point of a fact. */
  ofGoals: setOf(ANYWHERE, WORKING, WANTING, 'finish done end week month quarter year next first time'),
  ofStatements: setOf(ANYWHERE, WORKING, USING),
  /** "Where do I work?" has no other term to go by. */
  ofQuestions: setOf(ANYWHERE, USING, WANTING, 'prefer write call know two always never'),
};

function setOf(...lists: string[]): ReadonlySet<string> {
  return new Set(lists.flatMap(terms));
}
