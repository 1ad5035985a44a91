import type { Withheld } from '../archive/withholding';
import { namesIn } from '../base/terms';
import { words } from '../base/text';
import type { Fact } from '../facts/fact';

/** An isolated project keeps personal facts in its own scope too, so there the scope proves nothing. */
export function isAboutProject({ scope, topic }: Fact, isIsolated: boolean): boolean {
  return scope === 'workspace' && ['stack', 'rule', 'decision', ...(isIsolated ? [] : ['other'])].includes(topic);
}

/** A rule says how to work, wherever it holds. */
export function isPersonal(fact: Fact, isIsolated: boolean): boolean {
  return fact.topic !== 'rule' && !isAboutProject(fact, isIsolated);
}

const impersonal = new WeakMap<readonly Fact[], Fact[]>();

/** The very same array for the same facts, since recall's indexes go by that. */
export function impersonalAmong(facts: readonly Fact[], isIsolated: boolean): readonly Fact[] {
  const kept = impersonal.get(facts) ?? facts.filter((fact) => !isPersonal(fact, isIsolated)).flatMap(withoutOwnLife);
  impersonal.set(facts, kept);
  return kept;
}

const REASON = /(?:,? (?:because|since|so that)|, (?:as|when)| [(–—-]|[;.]) ?(?=\w)/gi;
/** A fact has "User" where its quote has "I". */
const AS_SAID: Record<string, string> = {
  "User's team": 'we',
  "User's": 'my',
  'User is': 'I am',
  'User has': 'I have',
};

/** "Never deploy on Fridays because I have dialysis" is a rule up to its reason. */
function withoutOwnLife(fact: Fact): Fact[] {
  const reason = [...fact.text.matchAll(REASON)].find(({ index }) => tellsOfOwnLife(fact.text.slice(index)));
  const text = fact.text.slice(0, reason?.index);
  return tellsOfOwnLife(text) ? [] : [reason ? { ...fact, text } : fact];
}

function tellsOfOwnLife(text: string): boolean {
  const said = text.replace(/\bUser(?:'s team|'s| is| has)?\b/g, (words) => AS_SAID[words] ?? 'I');
  const isOfOneself = /\b(?:I|[Mm]y)\b/.test(said);
  return (
    SPEAKS_OF_ONESELF.test(said) ||
    /^\W*(?:because|since) I (?:am|have)\b/.test(said) ||
    (isOfOneself && PRIVATE_LIFE.test(said))
  );
}

/** The topics whose names are of people and places. A tool that the user likes is also named in their work. */
const NAMING = ['name', 'employer', 'place', 'pet', 'person'];

/** For what was said and not learned, or not yet. */
const SPEAKS_OF_ONESELF =
  /\bmy (?:\w+ )?(?:name is|wife|husband|partner|spouse|(?:girl|boy)friend|fianc\w+|sons?|daughters?|kids?|baby|mum|mom|mother|dad|father|parents|sister|brother|family|dog|cat|doctor|therapist|health|diagnosis|medication|salary|birthday|home address|landlord)\b|\bI(?: am|['’]m) (?:\d+ years old|pregnant|married|divorced|allergic|sick|ill)\b|\bI (?:live in|was born|was diagnosed|work (?:at|for))\b/i;

/** Of anyone. Whoever builds software for a clinic loses some passages by it, and no fact. */
const PRIVATE_LIFE =
  /\b(?:prescri(?:bed|ption)|medications?|antidepressants?|diagnosed with|surgery|hospital|clinic|dialysis|chemo\w*|cancer|therap(?:y|ist)|psychiatr\w+|dentist|migraines?|pregnan\w+|miscarriage|(?:sick|maternity|paternity|parental|bereavement) leave|funeral|divorce|custody|rehab|adhd|autis\w+|dyslexi\w+|depression|anxiety|burn-?out|mortgage|visa interview|Dr\.? \w+)\b/i;

/** Also keeps back the sentences that taught one of these facts, name someone in one, or tell of the user's life. */
export function withoutPersonal(withheld: Withheld, personal: readonly Fact[]): Withheld {
  const mentions = personal.flatMap((fact) => fact.mentions);
  let names: Set<string> | undefined;
  const namesOf = ({ topic, text }: Fact): string[] => (NAMING.includes(topic) ? words(namesIn(text).join(' ')) : []);
  return {
    ...withheld,
    quotesIn: (turn) => [
      ...withheld.quotesIn(turn),
      ...mentions.filter((one) => one.turn === turn).map(({ quote }) => quote),
    ],
    isPrivate(sentence) {
      const known = (names ??= new Set(personal.flatMap(namesOf).filter((name) => /\p{L}{2}/u.test(name))));
      return (
        SPEAKS_OF_ONESELF.test(sentence) ||
        PRIVATE_LIFE.test(sentence) ||
        words(sentence).some((word) => known.has(word))
      );
    },
  };
}
