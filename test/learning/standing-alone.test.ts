import { expect, test } from 'vitest';
import { machine, scriptedTagger } from '../support/core';

const CLAUSE = 'the other one stays hidden';
const MESSAGE = `Add both flags to the parser, wire them into the help page, and ${CLAUSE}`;

test.each([
  [true, 1, 0],
  [false, 0, 1],
])(
  'a clause of a task that is a fact by itself (%s) is saved, and else suggested',
  async (isFact, saved, suggested) => {
    const scripted = scriptedTagger({ spans: { [CLAUSE]: { topic: 'rule', personal: 0 } } });
    const tag = (text) => scripted.tag(text === CLAUSE && !isFact ? '' : text);
    const window = (await machine({ tagger: { ...scripted, tag } })).open();
    await window.say(MESSAGE);
    expect([(await window.facts()).length, (await window.sidebar()).inbox.length]).toEqual([saved, suggested]);
  },
);
