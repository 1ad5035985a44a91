import { expect, test, vi } from 'vitest';
import { machine } from '../support/core';
import { CAT, tagger } from '../support/dana';

const NEVER = new AbortController().signal;

test('a message is tagged once for both steps of learning', async () => {
  const tag = vi.fn(tagger.tag);
  const window = (await machine({ tagger: { ...tagger, tag } })).open();
  await window.say('my cat is Milo');
  expect(await window.facts()).toEqual([CAT]);
  // The glance before the reply has a limit, and reads only an excerpt.
  expect(tag.mock.calls.filter(([, options]) => !options?.maxTokens)).toHaveLength(1);
});

test.each([false, true])('extract shows what learning does, with approve-first %s', async (approvesFirst) => {
  const window = (await machine({ tagger, settings: { 'learning.approveFirst': approvesFirst } })).open();
  const { facts, suggestions } = await window.extract('my cat is Milo', NEVER);
  await window.say('my cat is Milo');
  const texts = (rows) => rows.map(({ text }) => text);
  expect(texts(approvesFirst ? suggestions : facts)).toEqual([CAT]);
  expect(texts(facts)).toEqual(await window.facts());
  expect(texts(suggestions)).toEqual(texts((await window.sidebar()).inbox));
});
