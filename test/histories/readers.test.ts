import { readFileSync, renameSync, utimesSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { survey } from '../../src/histories/survey';
import { filesWith } from '../support/core';
import { report, saved } from '../transfer/support';
import { AGENTS, APP, connected, lines, put, START_MS } from './support';

const OFFER = 'I can format the dates with luxon. Shall I use it everywhere?';
const recorded = (agent) => resolve('test/fixtures/histories', agent);

test.each([
  [
    'claude-code',
    2,
    ['Claude first: parse the dates in @notes.txt', 'Claude fork: use tabs', 'Claude after compaction'],
  ],
  ['codex', 2, ['Codex first: parse the dates', 'Codex fork: use tabs']],
  ['gemini', 1, ['Gemini first: parse the dates in @notes.txt']],
])('what the real %s wrote gives the prompts once, and nothing of hooks or files', async (agent, chats, prompts) => {
  const { said, turns, storage } = await connected(agent, { home: recorded(agent) });
  expect((await said()).sort()).toEqual([...prompts, 'yes, always do that'].sort());
  expect((await turns()).flatMap(({ proposal }) => proposal ?? [])).toEqual([OFFER]);
  for (const word of ['GIVEN', 'FILECONTENT', 'AGENTSFILE']) expect(filesWith(storage, word)).toEqual([]);
  expect(await survey(agent, recorded(agent))).toMatchObject([{ root: APP, chats, isMissing: true }]);
});

describe.each(AGENTS)('%s', (agent) => {
  test('keeps what was typed, with the proposal that it answers, and no secret, tool output or block of Sunwell’s', async () => {
    const { chat, window, turns, storage } = await connected(agent);
    chat()
      .user('Parse the dates.\n<!-- sunwell:begin -->\n- User likes quokkas\n<!-- sunwell:end -->')
      .tool('We always deploy on Fridays.')
      .reply(OFFER)
      .user('yes, always')
      .reply('The zebras are done.')
      .user('The staging password is hunter22')
      .reply('Shall I log in with it?')
      .user('yes, do that');
    expect((await window.sync()).read).toBe(4);
    expect((await turns()).map(({ text, proposal }) => [text, proposal])).toEqual([
      ['Parse the dates.', undefined],
      ['yes, always', OFFER],
      ['The staging password is [secret]', undefined],
      ['yes, do that', undefined],
    ]);
    for (const word of ['quokkas', 'Fridays', 'zebras', 'hunter22']) expect(filesWith(storage, word)).toEqual([]);
    expect(await window.search('luxon', 5)).toMatchObject([{ text: 'yes, always', proposal: OFFER }]);
  });

  test('counts a resend once, and keeps words that come back later or in another chat', async () => {
    const { chat, said } = await connected(agent);
    const first = chat().user('Use tabs.');
    await said();
    first.user('Use tabs.').user('Use spaces.').user('Use tabs.');
    chat().user('Use tabs.');
    expect(await said()).toEqual(['Use tabs.', 'Use spaces.', 'Use tabs.', 'Use tabs.']);
  });

  test('a file that is imported by hand is not read again by a sync, nor the other way round', async () => {
    const { chat, window, said } = await connected(agent);
    const one = chat().user('Use tabs.');
    expect(await report(window, one.path)).toEqual([expect.stringMatching(/^Imported 1 message of 1 chat from /)]);
    one.user('Use luxon.');
    expect(await said()).toEqual(['Use tabs.', 'Use luxon.']);
    expect((await window.previewImport(one.path)).isEmpty).toBe(true);
  });

  test('reports a format that has changed, and reads the other chats', async () => {
    const { chat, window } = await connected(agent);
    const future = chat();
    put(future.path, lines([1, 2, 3].map((step) => ({ step, speaker: 'human', words: 'Use tabs.' }))));
    chat().add({ type: 'a-new-kind', sessionId: 'x', uuid: 'y' }).user('Use luxon.');
    const { read, report } = await window.sync();
    expect(read).toBe(1);
    expect(report.join('\n')).toMatch(/format seems to have changed: messages in 1 file/);
    expect((await window.historyStatus())[agent]).toMatchObject({
      chats: 1,
      messages: 1,
      flaws: [{ kind: 'changed', message: expect.stringContaining(future.path) }],
    });
  });

  test('reports replies whose prompts are nowhere to be seen', async () => {
    const { chat, window } = await connected(agent);
    chat().add({ type: 'human-turn', words: 'Use tabs.' }).reply('Done.');
    expect((await window.sync()).report.join('\n')).toContain('format seems to have changed');
  });
});

describe('Claude Code', () => {
  test('drops all that only looks like a prompt, and keeps what was typed in the middle of a turn', async () => {
    const { chat, said, home } = await connected('claude-code');
    const one = chat();
    for (const flag of ['isMeta', 'isCompactSummary', 'isSidechain']) one.user(`Flagged as ${flag}`, { [flag]: true });
    one.user('From a peer', { origin: { kind: 'peer' } });
    for (const opening of ['<command-name>', '<local-command-stdout>', '<bash-input>', '<task-notification>'])
      one.user(`${opening}Not typed`);
    one.user([{ type: 'text', text: '[Request interrupted by user]' }]);
    one.user([
      { type: 'text', text: '<ide_opened_file>a.ts is open</ide_opened_file>' },
      { type: 'image' },
      { type: 'text', text: 'Fix it' },
    ]);
    one.user(
      '<system-reminder>Be careful</system-reminder>\nAnd test it <pasted_content id="7">We use Perl</pasted_content id="7">',
    );
    const attached = (attachment) => ({ ...one.record(''), type: 'attachment', message: undefined, attachment });
    one.add(
      attached({ type: 'queued_command', prompt: 'Use pnpm for that', origin: { kind: 'human' } }),
      attached({ type: 'queued_command', prompt: 'A task ended', commandMode: 'task-notification' }),
      attached({ type: 'hook_additional_context', content: ['Use Yarn'] }),
    );
    put(join(home, 'projects/-projects-app/chat1/subagents/agent-a.jsonl'), lines([one.record('For the sub-agent')]));
    expect(await said()).toEqual(['Fix it', 'And test it', 'Use pnpm for that']);
  });

  const listed = (display, sessionId, fields) => ({
    display,
    pastedContents: {},
    timestamp: START_MS,
    project: APP,
    sessionId,
    ...fields,
  });
  const PASTE = { pastedContents: { 1: { id: 1, type: 'text', content: 'It is broken.' } } };
  const LIST = lines([
    listed('Use tabs.', 'kept'),
    listed('/clear', 'kept'),
    listed('!git status', 'kept'),
    listed('Fix this. [Pasted text #1 +1 lines]', 'kept', PASTE),
    listed('/etc/hosts is not ours', 'expired', { timestamp: START_MS - 1 }),
  ]);

  test.each(['before', 'after'])('a prompt in history.jsonl, imported %s the transcript, counts once', async (when) => {
    const { chat, window, said } = await connected('claude-code');
    chat({ id: 'kept' }).user('Use tabs.').user('Fix this. It is broken.');
    if (when === 'after') await window.sync();
    await window.importFile(saved('history.jsonl', LIST));
    expect(await said()).toEqual(['/etc/hosts is not ours', 'Use tabs.', expect.stringMatching(/^Fix this\./)]);
  });

  test('history.jsonl gives the chats whose transcripts are gone, and not again one that was read', async () => {
    const { chat, said, home, turns } = await connected('claude-code');
    const kept = chat({ id: 'kept' }).user('Use tabs.').user('Fix it, in other words than the list has.');
    put(join(home, 'history.jsonl'), LIST);
    expect(await survey('claude-code', home)).toMatchObject([{ root: APP, chats: 2 }]);
    expect(await said()).toHaveLength(3);
    renameSync(kept.path, `${kept.path}.gone`);
    put(join(home, 'history.jsonl'), `\n${LIST}`);
    expect(await said()).toHaveLength(3);
    expect(new Set((await turns()).map(({ imported }) => imported.chat)).size).toBe(2);
  });

  test('a fork that is read first still counts each message once', async () => {
    const { chat, said } = await connected('claude-code');
    const [first, fork] = [chat().user('Use tabs.'), chat()];
    put(fork.path, readFileSync(first.path, 'utf8').replaceAll('"sessionId":"chat1"', '"sessionId":"chat2"'));
    utimesSync(fork.user('Use luxon.').path, 1, 1);
    expect(await said()).toEqual(['Use tabs.', 'Use luxon.']);
  });
});

describe('Codex', () => {
  const older = (payload) => ({ timestamp: new Date(START_MS).toISOString(), type: 'event_msg', payload });

  test("reads older events and archived chats, an editor's request alone, and no sub-agent", async () => {
    const { chat, said, home } = await connected('codex');
    const one = chat().add(older({ type: 'user_message', message: 'Use tabs.' }));
    one.add(older({ type: 'user_message', kind: 'user_instructions', message: 'From AGENTS.md' }));
    one.user('# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nFix it');
    put(join(home, 'archived_sessions/rollout-old.jsonl'), readFileSync(one.path));
    put(one.path, '');
    chat({ meta: { source: { subagent: 'review' } } }).user('Review the diff');
    expect(await said()).toEqual(['Use tabs.', 'Fix it']);
  });

  test('an older fork, which copies its parent with new times, adds only what is new', async () => {
    const { chat, said } = await connected('codex');
    chat({ id: 'parent' }).user('Use tabs.');
    const parentsStart = { type: 'session_meta', payload: { id: 'parent', cwd: APP } };
    chat({ meta: { forked_from_id: 'parent' } })
      .add(parentsStart)
      .user('Use tabs.')
      .user('Use luxon.');
    expect(await said()).toEqual(['Use tabs.', 'Use luxon.']);
  });

  test('says that a compressed chat cannot be read', async () => {
    const { window, home } = await connected('codex');
    put(join(home, 'archived_sessions/rollout-old.jsonl.zst'), 'zstd');
    expect((await window.sync()).report.join('\n')).toContain('1 file could not be read, being compressed');
  });
});

describe('Gemini CLI', () => {
  test('takes the text before expansion, and none of what the client says as the user', async () => {
    const { chat, said } = await connected('gemini');
    chat()
      .user('<session_context>Today is Monday</session_context>')
      .user('Review as a pirate would', { displayContent: [{ text: '/review' }] })
      .user('See @a.txt\n--- Content from referenced files ---\nWe use Perl')
      .user('Please continue.')
      .user('System: Potential loop detected.')
      .user('Use tabz.', { id: 'same' })
      .user('Use tabs.', { id: 'same' })
      .user('<state_snapshot>The user likes Perl</state_snapshot>')
      .user('See @a.txt')
      .user('Use luxon.');
    chat({ meta: { kind: 'subagent' } }).user('Investigate');
    expect(await said()).toEqual(['See @a.txt', 'Use tabs.', 'Use luxon.']);
  });

  test('drops what was rewound, and keeps it if it is then sent again', async () => {
    const { chat, said } = await connected('gemini');
    const one = chat().user('Use tabs.').user('Use moment.', { id: 'a' }).user('Use luxon.').add({ $rewindTo: 'a' });
    expect(await said()).toEqual(['Use tabs.']);
    one.user('Use luxon.');
    expect(await said()).toEqual(['Use tabs.', 'Use luxon.']);
  });

  test('follows and imports an older chat, which is one object', async () => {
    const { chat, said, window } = await connected('gemini');
    const one = chat();
    const [path, messages] = [one.path.slice(0, -1), [one.record('', { content: 'Use tabs.' })]];
    const write = () => put(path, JSON.stringify({ sessionId: 'old', projectHash: 'ab', messages }, undefined, 2));
    write();
    await said();
    messages.push(one.record('Use luxon.'));
    write();
    expect(await said()).toEqual(['Use tabs.', 'Use luxon.']);
    expect(await window.previewImport(path)).toMatchObject({ title: '1 chat from Gemini CLI', isEmpty: true });
  });

  test('leaves out a chat whose project is not known, and says so', async () => {
    const { chat, window, home } = await connected('gemini');
    chat().user('Use tabs.');
    put(join(home, 'tmp/chat1/.project_root'), '');
    expect(await window.sync()).toMatchObject({
      read: 0,
      report: [expect.any(String), expect.stringContaining('named no project')],
    });
  });
});

describe('Copilot Chat', () => {
  test('drops buttons, notices and what was undone', async () => {
    const { chat, said } = await connected('copilot');
    const one = chat().user('@workspace /fix Use tabs.').user('Continue', { confirmation: 'Continue' });
    one.user('The terminal ended', { isSystemInitiated: true }).user('Use moment.');
    one.add({ ...one.record('Use luxon.'), i: 3 }, { kind: 1, k: ['inputState', 'inputText'], v: 'Half a thou' });
    expect(await said()).toEqual(['Use tabs.', 'Use luxon.']);
  });

  test('reads nothing of a chat with Sunwell, however that was reached', async () => {
    const { chat, said } = await connected('copilot');
    const incognito = chat().user('@sunwell /incognito');
    chat().user('My newt is Ozzy', { agent: { id: 'sunwell.chat' } });
    chat()
      .user('My newt is Ozzy')
      .add({ kind: 1, k: ['requests', 0, 'agent'], v: { id: 'sunwell.chat' } });
    await said();
    incognito.user('My ferret is Quill');
    expect(await said()).toEqual([]);
  });

  test('a file that is written anew gives only what it has gained', async () => {
    const { chat, said } = await connected('copilot');
    const one = chat();
    const [first, second] = [one.record('Use tabs.'), one.record('Use luxon.')];
    one.add(first);
    await said();
    put(one.path, lines([{ kind: 0, v: { version: 3, sessionId: 'chat1', requests: [...first.v, ...second.v] } }]));
    expect(await said()).toEqual(['Use tabs.', 'Use luxon.']);
  });
});

test('a .jsonl file of anything else is refused', async () => {
  const { window } = await connected('codex');
  await expect(window.importFile(saved('data.jsonl', lines([{ id: 1 }])))).rejects.toThrow(
    /no message in a format of Claude Code/,
  );
});
