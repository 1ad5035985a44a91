import { expect, test } from 'vitest';
import { DAY } from '../../src/base/time';
import { machine, scriptedTagger } from '../support/core';
import { CAT, HALDEN, NORVIK, summaries, tagger } from '../support/dana';

test('what was said last wins, though it was learned first', async () => {
  const { open, ollama } = await machine({ tagger });
  const closed = open('/one');
  await ollama.stop();
  await closed.say('I work at Norvik');
  await closed.dispose();
  await ollama.start();
  await open('/two').say('I started at Halden Labs in May');
  const reopened = open('/one');
  await reopened.settle();
  expect((await reopened.sidebar()).health.pending).toBe(0);
  expect(await reopened.facts()).toEqual([HALDEN]);
});

test('if what was said last only may replace what is learned after it, the inbox asks', async () => {
  const [older, newer] = ['our nightly import reads the CSV feed', 'the nightly import reads a Parquet dump'];
  const unsure = {
    ...scriptedTagger({ spans: { [older]: 'fact', [newer]: 'fact' } }),
    compare: async (earlier) => earlier.map(() => ({ same: 0, replaces: 0.7, apart: 0.3 })),
  };
  const { open, ollama } = await machine({ tagger: unsure });
  const closed = open('/one');
  await ollama.stop();
  await closed.say(older);
  await closed.dispose();
  await ollama.start();
  await open('/two').say(newer);
  const reopened = open('/one');
  await reopened.settle();
  const { facts } = JSON.parse(await reopened.exportAll());
  const saying = (word) => facts.find(({ text }) => text.includes(word));
  expect(saying('Parquet').mayReplace).toEqual([saying('CSV').id]);
  expect([(await reopened.facts()).length, (await reopened.sidebar()).inbox.length]).toEqual([2, 1]);
});

test.each([
  [30, 2, 1],
  [800, 1, 0],
])(
  'a job that was told %i days before the present one and learned after it: %i in force, %i in the inbox',
  async (days, inForce, asked) => {
    const spans = { 'I am a tester at Corvane': { topic: 'role' }, 'I work at Norvik': { topic: 'employer' } };
    const unsure = {
      ...scriptedTagger({ spans }),
      compare: async (earlier) => earlier.map(() => ({ same: 0, replaces: 0.3, apart: 0.7 })),
    };
    const { open, ollama, clock } = await machine({ tagger: unsure });
    const closed = open('/one');
    await ollama.stop();
    await closed.say('I am a tester at Corvane');
    await closed.dispose();
    await ollama.start();
    clock.advance(days * DAY);
    await open('/two').say('I work at Norvik');
    const reopened = open('/one');
    await reopened.settle();
    expect(await reopened.facts()).toContain(NORVIK);
    expect([(await reopened.facts()).length, (await reopened.sidebar()).inbox.length]).toEqual([inForce, asked]);
  },
);

test('a retraction retires the fact and leaves the look-alike', async () => {
  const window = (await machine({ tagger })).open();
  await window.say('my cat is Milo');
  await window.say('my other cat is Luna');
  expect(summaries(await window.say('I gave the cat away'))).toEqual([`No longer true: ${CAT}`]);
  expect(await window.facts()).toEqual(["User's other cat is Luna"]);
});

test('a retraction during an outage waits for the fact that it takes back', async () => {
  const { open, ollama } = await machine({ tagger });
  const window = open();
  await ollama.stop();
  await window.say('my cat is Milo');
  await window.say('I gave the cat away');
  await ollama.start();
  await window.settle();
  expect(JSON.parse(await window.exportAll()).facts).toMatchObject([{ text: CAT, retired: expect.anything() }]);
});

test("a colleague's editor stands beside the user's own", async () => {
  const window = (await machine({ tagger })).open();
  await window.say('I use Helix');
  await window.say('my colleague Sam uses Emacs');
  expect(await window.facts()).toEqual(['User uses Helix', "User's colleague Sam uses Emacs"]);
});

test('a retired fact that is said again is in force again', async () => {
  const window = (await machine({ tagger })).open();
  for (const message of ['my cat is Milo', 'I gave the cat away', 'my cat is Milo']) await window.say(message);
  expect(await window.facts()).toEqual([CAT]);
});

test('a pinned fact is replaced only when the user accepts the change', async () => {
  const window = (await machine({ tagger })).open();
  const [{ id }] = (await window.say('I work at Norvik')).receipts;
  await window.act({ type: 'pin', id, pinned: true });
  const [change] = (await window.say('I started at Halden Labs in May')).receipts;
  expect([change.outcome, await window.facts()]).toEqual(['suggested', [NORVIK]]);
  await window.act({ type: 'accept', id: change.id });
  expect(await window.facts()).toEqual([HALDEN]);
});

test('an edited fact is compared by its new words, not by its old quote', async () => {
  const window = (await machine({ tagger })).open();
  const [{ id }] = (await window.say('I use fish')).receipts;
  await window.act({ type: 'edit', id, text: 'User keeps fish in a tank' });
  await window.say('I use fish');
  expect(await window.facts()).toEqual(['User keeps fish in a tank', 'User uses fish']);
});

test('another name for the same thing replaces it when the message owns up to a mistake, and only then', async () => {
  const spans = { 'our queue is Kafka': 'fact', 'the queue is NATS': 'fact', 'the queue has Grafana alerts': 'fact' };
  const window = (await machine({ tagger: scriptedTagger({ spans }) })).open();
  await window.say('our queue is Kafka');
  await window.say('I got that wrong, the queue is NATS');
  await window.say('the queue has Grafana alerts');
  expect(await window.facts()).toEqual(['The queue has Grafana alerts', 'The queue is NATS']);
});

test('a change on one topic leaves another alone, whatever the tagger makes of the pair', async () => {
  const spans = {
    'I live in Leeds': { topic: 'place' },
    'I work at Halden now': { topic: 'employer' },
    'I work at Norvik': { topic: 'employer' },
  };
  const pairs = { 'I live in Leeds || I work at Halden now': 'replaces' };
  const window = (await machine({ tagger: scriptedTagger({ spans, pairs }) })).open();
  for (const statement of Object.keys(spans)) await window.say(statement);
  expect(await window.facts()).toEqual(['User lives in Leeds', 'User works at Norvik']);
});

test('a statement that says that it adds retires nothing', async () => {
  const spans = { 'I speak Dutch': 'fact', 'I speak Czech too now': 'fact' };
  const pairs = { 'I speak Dutch || I speak Czech too now': 'replaces' };
  const window = (await machine({ tagger: scriptedTagger({ spans, pairs }) })).open();
  for (const statement of Object.keys(spans)) await window.say(statement);
  expect(await window.facts()).toHaveLength(2);
});

test('a correction with only a pronoun takes its words from the fact that it corrects', async () => {
  const [first, later] = ['our designer is called Maren', "she's actually Marit"];
  const spans = { [first]: { topic: 'person', personal: 0 }, [later]: { topic: 'name' } };
  const message = `I misspelt the designer, ${later}`;
  const pairs = { [`${first} || ${later}`]: 'replaces', [`${first} || ${message}`]: 'replaces' };
  const window = (await machine({ tagger: scriptedTagger({ spans, pairs }) })).open();
  await window.say(first);
  await window.say(message);
  expect(await window.facts()).toEqual(["The team's designer is called Marit"]);
});

test('with approval first, a retraction retires nothing', async () => {
  const window = (await machine({ tagger })).open();
  await window.say('my cat is Milo');
  window.settings['learning.approveFirst'] = true;
  await window.say('I gave the cat away');
  expect(await window.facts()).toEqual([CAT]);
});

test('a doubtful verdict retires nothing between facts that share no topic and no word', async () => {
  const unsure = {
    ...scriptedTagger({ spans: { 'I keep bees': 'fact', 'I took up the oboe': 'fact' } }),
    compare: async (earlier) => earlier.map(() => ({ same: 0, replaces: 0.8, apart: 0.2 })),
  };
  const window = (await machine({ tagger: unsure })).open();
  await window.say('I keep bees');
  await window.say('I took up the oboe');
  expect(await window.facts()).toHaveLength(2);
});
