import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DAY } from '../../src/base/time';
import { MOST_LINE_BYTES } from '../../src/histories/lines';
import { survey } from '../../src/histories/survey';
import { repository } from '../project/repository';
import { filesWith, machine, scriptedTagger, temporaryFolder } from '../support/core';
import { report, saved } from '../transfer/support';
import { AGENTS, APP, connected, lines, put, START_MS } from './support';

const OFFER = 'Shall I use luxon everywhere?';
const stamps = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => [name, statSync(join(folder, name)).mtimeMs]);

describe.each(AGENTS)('%s', (agent) => {
  test('reads only what is new, and still knows what an answer is to', async () => {
    const { chat, window, turns, home, file } = await connected(agent);
    const padding = 'x'.repeat(600);
    const one = chat().tool(padding).user('Parse the dates.').tool(padding).reply(OFFER).tool(padding);
    await window.sync();
    // Only a second reading of the middle would see this.
    writeFileSync(one.path, readFileSync(one.path, 'utf8').replace('Parse the dates.', 'Erase the dates.'));
    one.user('yes, always');
    const before = stamps(home);
    expect((await window.sync()).read).toBe(1);
    expect(await turns()).toMatchObject([{ text: 'Parse the dates.' }, { text: 'yes, always', proposal: OFFER }]);
    expect(stamps(home)).toEqual(before);
    expect(readdirSync(file('imports', APP))).toHaveLength(1);
  });

  test('waits for a torn line, and starts again in a file that was cut', async () => {
    const { chat, said } = await connected(agent);
    const one = chat().user('Use tabs.');
    const [start, next] = [readFileSync(one.path), lines([one.record('Use luxon.')])];
    appendFileSync(one.path, next.slice(0, 40));
    expect(await said()).toEqual(['Use tabs.']);
    appendFileSync(one.path, next.slice(40));
    expect(await said()).toEqual(['Use tabs.', 'Use luxon.']);
    writeFileSync(one.path, start);
    one.user('Use pnpm, and never npm or Yarn.');
    expect(await said()).toEqual(['Use tabs.', 'Use luxon.', 'Use pnpm, and never npm or Yarn.']);
  });
});

test('with nothing new, nothing is written', async () => {
  const { chat, window, storage } = await connected('codex');
  chat().user('Use tabs.');
  await window.sync();
  const before = stamps(storage);
  expect(await window.sync()).toMatchObject({ read: 0, report: ['Codex: nothing new.'] });
  expect(stamps(storage)).toEqual(before);
});

test('two windows that read at once store each message once', async () => {
  const { chat, window, open, turns } = await connected('codex');
  for (let number = 0; number < 20; number++) chat().user(`Use tabs in part ${number}.`);
  const results = await Promise.all([window.sync(), open(APP).sync()]);
  expect(results.map(({ read }) => read).sort()).toEqual([0, 20]);
  expect(await turns()).toHaveLength(20);
});

test('a huge line, a long paste, a folder with the name of a chat and damaged bookmarks cost only themselves', async () => {
  const { chat, window, said, home, file } = await connected('claude-code');
  chat().user('x'.repeat(MOST_LINE_BYTES)).user('word '.repeat(500_000)).user('Use tabs.');
  mkdirSync(join(home, 'projects/-projects-app/folder.jsonl'));
  const text = (await window.sync()).report.join('\n');
  expect(text).toMatch(
    /read 1 new message[^]*Longer than 256 KB: 1[^]*Lines of over 32 MB[^]*1 file could not be read/,
  );
  writeFileSync(file('history-bookmarks.json'), '{');
  writeFileSync(file('histories.json'), '{');
  expect(await said()).toEqual(['Use tabs.']);
});

test('a reading that is stopped goes on later, and a file larger than memory may hold is read in steps', async () => {
  const { chat, window, turns } = await connected('codex');
  const one = chat();
  for (let number = 0; number < 45; number++)
    one.user(`Look at part ${number}.\n\`\`\`\n${'const a = 1;\n'.repeat(8000)}\`\`\``);
  const stopping = new AbortController();
  const onProgress = (done, total) => done === total && stopping.abort();
  await expect(window.sync({ signal: stopping.signal, onProgress })).rejects.toThrow();
  expect((await turns()).length).toBeGreaterThan(30);
  await window.sync();
  expect(await turns()).toHaveLength(45);
});

describe('projects', () => {
  function repositories() {
    const root = realpathSync(temporaryFolder());
    const [api, secret] = ['api', 'secret'].map((name) => repository(join(root, name), { 'src/a.txt': 'a' }));
    for (const { git, folder } of [api, secret]) git('worktree', 'add', `${folder}-feature`);
    return { root, api: api.folder, secret: secret.folder };
  }

  test.each(AGENTS)(
    '%s: a subfolder and a worktree count for their repository, and a left-out one is not read',
    async (agent) => {
      const { root, api, secret } = repositories();
      const { chat, said, open, storage, home, connect } = await connected(agent, { leftOut: [secret] });
      for (const folder of [join(api, 'src'), `${api}-feature`, join(api, 'deleted')])
        chat({ folder }).user('Use tabs.');
      for (const folder of [secret, join(secret, 'src'), `${secret}-feature`])
        chat({ folder }).user('Project Nightjar');
      chat({ folder: join(root, 'gone') }).user('Use luxon.');
      expect(await said(api)).toHaveLength(3);
      expect(await said(join(root, 'gone'))).toEqual(['Use luxon.']);
      expect(await said(APP)).toEqual([]);
      expect(await open(`${api}-feature`).search('tabs', 5)).toMatchObject([{ text: 'Use tabs.' }]);
      expect(filesWith(storage, 'Nightjar')).toEqual([]);
      expect((await survey(agent, home)).map(({ root, chats }) => [root, chats])).toEqual([
        [api, 3],
        [secret, 3],
        [join(root, 'gone'), 1],
      ]);
      await connect({ leftOut: [] });
      expect(await said(secret)).toHaveLength(3);
    },
  );

  test('what Claude Code was told after it changed into a left-out project stays out, also in history.jsonl', async () => {
    const { root, api, secret } = repositories();
    const { chat, said, home, storage } = await connected('claude-code', { leftOut: [secret] });
    chat({ folder: root })
      .user('Look around.')
      .user('Project Nightjar', { cwd: secret })
      .user('Use tabs.', { cwd: api });
    put(join(home, 'history.jsonl'), lines([{ display: 'Project Nightjar', timestamp: 1, project: secret }]));
    expect([await said(root), await said(api)]).toEqual([['Look around.'], ['Use tabs.']]);
    expect(filesWith(storage, 'Nightjar')).toEqual([]);
  });

  test('an isolated project teaches nothing to the others, nor does a folder that may have been its worktree', async () => {
    const { api, secret } = repositories();
    const spans = { 'I live in Oslo': 'fact', 'I use Helix': 'fact', 'I have a cat': 'fact' };
    const { chat, window, open } = await connected('codex', { tagger: scriptedTagger({ spans }) });
    await open(secret).say('/isolate on');
    chat({ folder: `${secret}-feature` }).user('I live in Oslo');
    chat({ folder: `${secret}-removed` }).user('I use Helix');
    chat({ folder: api }).user('I have a cat');
    await window.sync();
    expect(await window.learnImports()).toEqual({ read: 3, waiting: 0 });
    expect(await window.facts()).toEqual([expect.stringContaining('cat')]);
    expect(await open(secret).facts()).toEqual([expect.stringContaining('Oslo')]);
  });

  test('a transcript from another machine goes into the open project, unless it is to be kept apart', async () => {
    for (const keepsApart of [false, true]) {
      const { chat, window, turns } = await connected('codex');
      const path = saved('copy.jsonl', readFileSync(chat({ folder: '/elsewhere/app' }).user('Use tabs.').path));
      expect((await window.previewImport(path)).madeIn).toBe('/elsewhere/app');
      await window.importFile(path, { keepsApart });
      expect(await turns(keepsApart ? '/elsewhere/app' : APP)).toHaveLength(1);
    }
  });
});

describe('what stays out', () => {
  const tagger = scriptedTagger({ spans: { 'My cat is called Milo': 'fact' } });
  /** As after an update of Sunwell. */
  const fromTheStart = ({ file, said }) => (rmSync(file('history-bookmarks.json')), said());

  test('nothing is read while paused, and what was said then is never read, nor the reply to it', async () => {
    const computer = await connected('claude-code');
    const { chat, window, said, turns, storage } = computer;
    const one = chat().user('Use tabs.');
    await window.say('/identity pause');
    one.user('Project Nightjar').reply('Shall I name it Nightjar?');
    expect(await window.sync()).toMatchObject({ read: 0, report: [expect.stringContaining('paused')] });
    await window.say('/identity resume');
    one.user('yes, do that');
    expect(await report(window, one.path)).toContain('Said while learning was paused: 1.');
    expect(await said()).toEqual(['Use tabs.', 'yes, do that']);
    await fromTheStart(computer);
    expect(await turns()).toHaveLength(2);
    expect(filesWith(storage, 'Nightjar')).toEqual([]);
  });

  test('what was forgotten comes back neither from a chat that was read nor from one that was not', async () => {
    const computer = await connected('claude-code', { tagger });
    const { chat, window, storage, clock } = computer;
    const first = chat().user('My cat is called Milo').reply('Shall I call the fixture Milo?');
    const earlierMs = clock.now().getTime() - DAY;
    await window.sync();
    await window.learnImports();
    await window.say('/forget cat is called Milo');
    expect(await window.facts()).toEqual([]);
    first.user('yes, do that');
    chat({ from: earlierMs }).user('Use tabs. My cat is called Milo.').user('Milo is what the cat is called, remember');
    expect(await computer.said()).toContain('Use tabs.');
    await fromTheStart(computer);
    await window.learnImports();
    expect(filesWith(storage, 'Milo')).toEqual([]);

    chat().user('My cat is called Milo');
    await window.sync();
    await window.learnImports();
    expect(await window.facts()).toEqual([expect.stringContaining('Milo')]);
  });

  test('a deleted chat, a deleted source and what a retention took do not come back', async () => {
    const computer = await connected('codex');
    const { chat, window, said, open } = computer;
    chat().user('Use tabs.');
    chat().user('Use luxon.');
    chat({ from: START_MS }).user('Use Perl.');
    await window.sync();
    await window.learnImports();
    await window.say(`/forget --chat ${(await window.search('tabs', 1))[0].chat}`);
    await open(APP, { 'chat.retentionDays': 30 }).settle();
    expect(await said()).toEqual(['Use luxon.']);
    await window.say('/forget --source Codex confirm');
    expect(await fromTheStart(computer)).toEqual([]);
  });

  test('/erase ends the reading, and a new connection starts from there', async () => {
    const { chat, window, said, connect } = await connected('codex');
    const one = chat().user('Use tabs.');
    await window.sync();
    await window.say('/erase confirm');
    one.user('Use luxon.');
    expect(await said()).toEqual([]);
    await connect();
    expect((await window.sync()).report).toContain('  Said before you erased everything: 1.');
    expect(await said()).toEqual(['Use luxon.']);
  });

  test('off the record, and "scratch that" before or after the message was read', async () => {
    const { chat, window } = await connected('gemini', { tagger });
    const one = chat().user('Off the record, we use Perl').user('We use Cobol').user('scratch that');
    one.user('My cat is called Milo');
    expect((await window.sync()).read).toBe(1);
    await window.learnImports();
    one.user('just kidding');
    await window.sync();
    expect([await window.facts(), await window.search('Perl Cobol Milo', 5)]).toEqual([[], []]);

    const other = (await machine()).open();
    await other.importFile(saved('export.json', await window.exportAll()));
    await other.settle();
    expect(await other.search('Milo', 5)).toEqual([]);
  });

  test.each([APP, '/projects/other'])(
    '"forget that" erases a message that was read and learned, in %s',
    async (folder) => {
      const { chat, window, storage } = await connected('gemini', { tagger });
      const one = chat({ folder }).user('My cat is called Milo');
      await window.sync();
      await window.learnImports();
      expect(await window.facts()).toHaveLength(1);
      one.user('forget that');
      await window.sync();
      expect([await window.facts(), filesWith(storage, 'Milo')]).toEqual([[], []]);
    },
  );

  test('a forgotten rule does not come back from an older chat in slightly other words', async () => {
    const { chat, window, said } = await connected('gemini', { tagger });
    const { receipts } = await window.act({
      type: 'remember',
      text: 'Never use default exports in this repo',
      topic: 'rule',
    });
    await window.say(`/forget --id ${receipts[0].id}`);
    chat({ from: START_MS }).user("Don't use default exports here. The default port is 80.");
    expect(await said()).toEqual(['The default port is 80.']);
  });

  test('a store that was moved by an export reads nothing twice', async () => {
    const first = await connected('claude-code');
    first.chat().user('Use tabs.');
    await first.window.sync();
    const second = await connected('claude-code', { home: first.home });
    await second.window.importFile(saved('export.json', await first.window.exportAll()));
    expect(await second.said()).toEqual(['Use tabs.']);
  });
});
