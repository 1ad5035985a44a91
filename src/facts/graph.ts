import { namesIn } from '../base/terms';
import type { Fact } from './fact';

export interface Relation {
  fact: Fact;
  subject: string;
  predicate: string;
  object: string;
}

/** A name in more facts than this, such as the main language, links everything to everything. */
const MOST_FACTS_OF_A_NAME = 6;
const HOPS = 2;
/** Rules write these in capitals, which makes no name of them. */
const EMPHASIS = /^(?:always|never|prefer|avoid|must|important|critical|note|warning|use)$/i;

const factsByName = new WeakMap<readonly Fact[], Map<string, Fact[]>>();
const namesOfText = new WeakMap<Fact['mentions'], { text: string; names: string[] }>();

/** The relations one or two hops from the `start` facts, nearest first. Facts are linked by the names that they share. */
export function relationsAround(start: readonly Fact[], facts: readonly Fact[], limit: number): Relation[] {
  const index = indexNames(facts);
  const seen = new Set(start.map(({ id }) => id));
  const reached: Fact[] = [];
  let frontier = start;
  for (let hop = 0; hop < HOPS; hop++) {
    frontier = frontier
      .flatMap(namesOf)
      .map((name) => index.get(name) ?? [])
      .filter((linked) => linked.length <= MOST_FACTS_OF_A_NAME)
      .flat()
      .filter(({ id }) => !seen.has(id) && seen.add(id));
    reached.push(...frontier);
  }
  return reached.flatMap((fact) => relationOf(fact) ?? []).slice(0, limit);
}

export function indexNames(facts: readonly Fact[]): Map<string, Fact[]> {
  const known = factsByName.get(facts);
  if (known) return known;
  const index = new Map<string, Fact[]>();
  for (const fact of facts) {
    for (const name of namesOf(fact)) {
      const linked = index.get(name) ?? [];
      linked.push(fact);
      index.set(name, linked);
    }
  }
  factsByName.set(facts, index);
  return index;
}

/** Remembered for each fact, so that a change to one fact does not cost a pass over the text of all. */
function namesOf({ text, mentions }: Fact): string[] {
  const known = namesOfText.get(mentions);
  if (known?.text === text) return known.names;
  // A rule opens with a verb, where other facts open with their subject.
  const found = namesIn(text, { includeFirst: SUBJECT_AND_VERB.test(text) }).filter(
    (name) => /\p{L}/u.test(name) && !EMPHASIS.test(name),
  );
  const names = [...new Set(found.map((name) => name.toLowerCase()))];
  namesOfText.set(mentions, { text, names });
  return names;
}

const AUXILIARY = String.raw`(?:is|are|was|were|has|have|had|does|do|can|cannot|will|must)(?:n['’]t| not)?`;
const VERB = String.raw`(?:(?:now|also|only|mostly|never|always|no longer) )?(?:${AUXILIARY}(?: (?:[a-z]+(?:ed|ing)|written|built|use|like|have|work|want))?|(?<=s )(?:run|use|live|go|work|need)|[a-z]{2,}(?:[^s\W]s|ed))`;
const PARTICLE = String.raw`(?: (?:at|in|on|to|for|with|from|as|by|of))?`;
/** Facts are worded as a subject, a verb and the rest, so the relation is read off the sentence. */
const SUBJECT_AND_VERB = new RegExp(
  String.raw`^(?!(?:Always|Never|Use|Do|Don['’]t)\b)((?:\S+['’]s |The )?(?!The\b)\S+(?: \S+){0,4}?) (${VERB}${PARTICLE}) (.+?)\.?$`,
  'u',
);

/** "User prefers tabs" is user → prefers → tabs. */
export function relationOf(fact: Fact): Relation | undefined {
  const [, subject, predicate, object] = SUBJECT_AND_VERB.exec(fact.text) ?? [];
  return subject && predicate && object
    ? { fact, subject: subject.replace(/^User\b/, 'user'), predicate, object }
    : undefined;
}
