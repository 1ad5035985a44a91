import { expect, test } from 'vitest';
import { DAY } from '../../src/base/time';
import { scriptedTagger } from '../support/core';
import { connected, START_MS } from './support';

const [NORVIK, HALDEN, REDIS, NO_REDIS] = [
  'I work at Norvik',
  'I work at Halden now',
  'We use Redis',
  'We no longer use Redis',
];
const scripted = scriptedTagger({
  spans: {
    [NORVIK]: { topic: 'employer' },
    [HALDEN]: { topic: 'employer' },
    [REDIS]: { personal: 0 },
    [NO_REDIS]: { label: 'retract', personal: 0 },
  },
});
const tagger = {
  ...scripted,
  compare: async (earlier, later) =>
    earlier.map((statement) => {
      const replaces = /Norvik.*Halden|Redis.*no longer/.test(`${statement} ${later}`);
      return { same: 0, replaces: Number(replaces), apart: Number(!replaces) };
    }),
};
const onDay = (day, folder) => ({ from: START_MS + day * DAY, folder });

test('the newest chat is learned first, and an older statement does not replace it', async () => {
  const { chat, window } = await connected('codex', { tagger });
  chat(onDay(2)).user(HALDEN);
  chat(onDay(1, '/projects/other')).user(NORVIK);
  await window.sync();
  const stopping = new AbortController();
  const onProgress = (done) => done === 1 && stopping.abort();
  expect(await window.learnImports({ signal: stopping.signal, onProgress })).toEqual({ read: 1, waiting: 1 });
  expect(await window.facts()).toEqual([expect.stringContaining('Halden')]);
  expect(await window.learnImports()).toEqual({ read: 1, waiting: 0 });
  expect(await window.facts()).toEqual([expect.stringContaining('Halden')]);
});

test.each(['an agent', 'Sunwell'])(
  'a retraction that was said to %s ends an older fact that is learned after it',
  async (whom) => {
    const { chat, window, open } = await connected('codex', { tagger });
    if (whom === 'Sunwell') await window.say(NO_REDIS);
    else chat(onDay(2)).user(NO_REDIS);
    await window.sync();
    await window.learnImports();
    chat(onDay(1)).user(REDIS);
    chat(onDay(1, '/projects/other')).user(REDIS);
    await window.sync();
    expect(await open().learnImports()).toEqual({ read: 2, waiting: 0 });
    expect(await window.facts()).toEqual([]);
    expect(await open('/projects/other').facts()).toEqual([expect.stringContaining('Redis')]);

    chat().user(REDIS);
    await window.sync();
    await window.learnImports();
    expect(await window.facts()).toEqual([expect.stringContaining('Redis')]);
  },
);

test("Stop ends the learning, and an agent's messages can still be searched", async () => {
  const { chat, window } = await connected('codex', { tagger });
  chat().user(REDIS);
  await window.sync();
  expect(await window.discardImports()).toBe(1);
  expect(await window.learnImports()).toEqual({ read: 0, waiting: 0 });
  expect([await window.facts(), await window.search('Redis', 5)]).toMatchObject([[], [{ source: 'Codex' }]]);
});

test('the facts and passages of a project that is not open are embedded too', async () => {
  const { chat, window, ollama } = await connected('codex', { tagger });
  chat({ folder: '/projects/other' }).user(REDIS).user('Then mend the flaky build');
  await window.sync();
  await window.learnImports();
  const embedded = ollama.requests.flatMap(({ path, body }) => (path === '/api/embed' ? body.input : [])).join('\n');
  expect(embedded).toContain('flaky build');
});
