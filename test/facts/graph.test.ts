import { expect, test } from 'vitest';
import { relationOf, relationsAround } from '../../src/facts/graph';

const fact = (text) => ({ id: text, text, mentions: [{}] });

test.each([
  ['User prefers tabs', 'user → prefers → tabs'],
  ['User works at Halden Labs', 'user → works at → Halden Labs'],
  ["User's cat is Milo", "user's cat → is → Milo"],
  ["User's team doesn't use Gradle", "user's team → doesn't use → Gradle"],
  ['User no longer uses Vim', 'user → no longer uses → Vim'],
  ['User moved to Oslo.', 'user → moved to → Oslo'],
  ['The API is written in Go', 'The API → is written in → Go'],
  ['The tests run in Docker', 'The tests → run in → Docker'],
  ["User's kids are Ida and Jon", "user's kids → are → Ida and Jon"],
  ['Donna owns Fjord', 'Donna → owns → Fjord'],
  ['Never abbreviate names', undefined],
  ['在杭州工作', undefined],
])('%j is %j', (text, expected) => {
  const relation = relationOf(fact(text));
  expect(relation && [relation.subject, relation.predicate, relation.object].join(' → ')).toBe(expected);
});

test('a name that is in many facts links none of them', () => {
  const facts = Array.from({ length: 7 }, (_, index) => fact(`Service${index} uses Rust`));
  expect(relationsAround([facts[0]], facts.slice(0, 3), 4)).toHaveLength(2);
  expect(relationsAround([facts[0]], facts, 4)).toEqual([]);
});

test('rules are not linked by the word that they shout', () => {
  const facts = [
    'NEVER update the lockfile',
    'NEVER assume that warnings are old',
    'You MUST lint',
    'Tests MUST be fast',
  ].map(fact);
  expect(relationsAround([facts[0], facts[2]], facts, 4)).toEqual([]);
});
