import { expect, test } from 'vitest';
import { ownProse } from '../../src/archive/own-prose';
import { forgetRequest, isOffTheRecord, isTakingBack } from '../../src/learning/plain-commands';

test.each([
  'forget that',
  'Oh wait, forget that please.',
  "don't remember this",
  'Please don’t save that!',
  'can you forget what I just said?',
  'forget I said that',
  'forget my last message',
])('%j means the last message', (message) => expect(forgetRequest(message)).toEqual({}));

test.each([
  ['forget that I live in Oslo', 'I live in Oslo'],
  ['Please forget everything about Milo.', 'Milo'],
  ['forget what I told you about Norvik', 'Norvik'],
  ['forget that my cat is Milo', 'my cat is Milo'],
  ['forget about my cat', 'my cat'],
  ['forget my name, please', 'my name'],
])('%j names what to forget', (message, subject) => expect(forgetRequest(message)).toEqual({ subject }));

test.each([
  'forget it',
  'forget about it',
  'forget that, use a map instead',
  'forget that approach',
  'forget my code',
  'forget about my tests',
  'forget about React',
  'forget I asked',
  'forget I said anything',
  'forget what I said about the tests',
  "don't forget that",
  "don't forget that I use fish",
  'I always forget that',
  "I don't remember this",
  "don't log that",
  "don't keep this",
  'how do I make git forget that?',
  '"forget that"',
])('%j erases nothing', (message) => expect(forgetRequest(message)).toBeUndefined());

test.each([
  "Don't remember this: I'm interviewing at Norvik",
  "I'm interviewing at Norvik, but please don't remember that.",
  "I have ADHD (don't save this) so how do I plan a sprint?",
  "don't remember that I live in Oslo, but what time is it there?",
  "You don't need to remember this, but I moved",
  "I'd rather you didn't store this: I'm pregnant",
  "don't remember what I'm about to say. I hate my job",
  'Off the record, I hate my job',
  'this is off the record: I hate my job',
  'just between us, I hate my job',
  'keep this between us: I hate my job',
  'I hate my job, but keep that to yourself.',
  'Why does this fail? (Not for the record, but I hate my job.)',
  'In confidence: I hate my job',
  'keep this out of your memory: I hate my job',
  'I hate my job. Forget this once you have answered',
])('%j is off the record', (message) => expect(isOffTheRecord(ownProse(message))).toBe(true));

test.each([
  "I don't remember this API",
  'I can never remember this.',
  "don't remember the flag for tar, what is it?",
  "you don't remember my name?",
  "why do browsers that don't remember passwords exist?",
  "don't store this in the cache",
  "the token is sensitive, so don't log it.",
  "we don't save it.",
  'strip the header off the record before parsing',
  'the contract between us, the vendor and the bank',
  'I always forget this when I rebase',
  'for the record, I use fish',
  'the lock is for the table, not for the record.',
  'why is there a drop in confidence?',
  'label the checkbox "Thanks, don\'t remember this."',
])('%j is kept', (message) => expect(isOffTheRecord(ownProse(message))).toBe(false));

test.each([
  'scratch that',
  'Oh wait, scratch that.',
  'I was joking',
  'haha just kidding!',
  'jk lol',
  'No, I was only joking',
  'Sorry, that was a joke. Scratch that',
  'I take that back',
])('%j takes the last message back', (message) => expect(isTakingBack(message)).toBe(true));

test.each([
  'scratch that, use a map',
  'I was joking about the lighthouse',
  'no kidding',
  'are you kidding',
  'joking?',
  "I'm not joking",
  'I wish I was joking',
  '"scratch that"',
])('%j takes nothing back', (message) => expect(isTakingBack(message)).toBe(false));
