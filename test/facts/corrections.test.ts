import { expect, test } from 'vitest';
import { bareValue, withValue } from '../../src/facts/corrections';

test.each([
  ["User's dog is called Rex, a beagle", "he's really Max", "User's dog is called Max, a beagle"],
  ["User's name is jon", 'its john not jon', "User's name is john"],
  ['The port is 8080', 'it should be 8443, sorry', 'The port is 8443'],
  ['The servers are in Oslo', "they're in Bergen now", 'The servers are in Bergen'],
  ["User's dog is called Rex", "he's a beagle", undefined],
  ["User's dog is called Rex", 'he is 12', undefined],
  ["User's dog is called Rex", "he's dead", undefined],
  ["User's dog is called Rex", "it's not Rex", undefined],
  ['User lives in Oslo', "it's Bergen", undefined],
])('%s, then "%s"', (fact, clause, corrected) => {
  const value = bareValue(clause);
  expect(value && withValue(fact, value)).toBe(corrected);
});
