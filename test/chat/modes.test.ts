import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MINUTE } from '../../src/base/time';
import { directive, endChat, labels, said, setUp, writeOwnFile } from '../style/support';
import { machine, scriptedTagger } from '../support/core';

const [BRIEF, DETAILED] = [directive('length:brief'), directive('length:detailed')];
const REVIEW = 'Is this retry loop safe to merge?';
const ELSEWHERE = 'How do I install Postgres on Debian?';
const INCIDENT = { type: 'save-mode', name: 'Incident', prompt: 'Name the next command.', trigger: 'outage|sev ?1' };

async function modesOf(window, ...messages) {
  const modes = [];
  for (const message of messages) modes.push((await window.say(message)).mode);
  return modes;
}

describe('a detected mode', () => {
  test('is announced once, and has a prompt before anything is learned', async () => {
    const { window } = await setUp();
    const [first, second] = [await window.say(REVIEW), await window.say('Why?')];
    expect([first, second].map(({ events }) => events[0].modeChanged)).toEqual([true, false]);
    expect(first.prompt).toContain('This is a code review.');
    expect(window.modeStatus()).toEqual({ name: 'code-review', isLocked: false });
    expect((await window.say('Give me some ideas for a name.')).prompt).toContain('This is a brainstorm.');
  });

  test.each([
    ['Does the loop retry forever?', 'code-review'],
    ['Tell me about the second point in plain words.', 'code-review'],
    ['Could you fix it and show the result?', 'code-review'],
    ['```js\nretry(send);\n```', 'code-review'],
    [ELSEWHERE, 'general'],
    ['Unrelated: what is a retry loop?', 'general'],
    ['Wie installiere ich eigentlich eine Datenbank auf meinem Rechner?', 'general'],
  ])('after %j is %s', async (message, mode) => {
    expect(await modesOf((await setUp()).window, REVIEW, message)).toEqual(['code-review', mode]);
  });

  test('ends with 30 idle minutes and with the chat', async () => {
    const { window, clock } = await setUp();
    await window.say(REVIEW);
    clock.advance(31 * MINUTE);
    expect(await modesOf(window, 'Why?', REVIEW)).toEqual(['general', 'code-review']);
    await endChat(window);
    expect(await modesOf(window, 'Why?')).toEqual(['general']);
  });

  test("stays while the tagger is not ready, unless it is the user's own or they say that they move on", async () => {
    const window = (await machine({ tagger: { ...scriptedTagger(), isLoaded: false } })).open();
    await window.act(INCIDENT);
    expect(await modesOf(window, '/review my loop', ELSEWHERE, 'New topic: cats.', 'An outage!', ELSEWHERE)).toEqual([
      'code-review',
      'code-review',
      'general',
      'incident',
      'general',
    ]);
  });
});

describe("the user's own modes", () => {
  test('come from YAML with CRLF, a byte order mark and any letter case, and comments survive a save', async () => {
    const { window, storage } = await setUp();
    const yaml = `\uFEFFversion: 1
# mine
context_overrides:
  On Call:
    prompt: |
      Name the next command.
    trigger: PAGER
  Code_Review:
    prompt: Look for races first.
    trigger: review|audit|check
`;
    const path = writeOwnFile(storage, yaml.replaceAll('\n', '\r\n'));
    expect(await window.say('The pager went off.')).toMatchObject({
      mode: 'on-call',
      prompt: expect.stringContaining('Name the next command.'),
    });
    expect(await modesOf(window, 'What does git checkout do?', 'How do I check if a key exists?')).toEqual([
      'general',
      'general',
    ]);
    expect((await window.say(REVIEW)).prompt).toContain('Look for races first.');

    await window.act({ ...INCIDENT, name: 'on call', prompt: 'Stay calm.' });
    await window.act({ type: 'remove-mode', name: 'code-review' });
    expect(readFileSync(path, 'utf8')).toMatch(
      /# mine\s+context_overrides:\s+On Call:\s+prompt: \|-\s+Stay calm.\s+trigger: outage\|sev \?1\s+$/,
    );
    expect((await window.say(REVIEW)).prompt).toContain('This is a code review.');
  });

  test.each([
    ['We have a SEV1.', 'incident'],
    [`${'The story goes on. '.repeat(115)}Now we have an outage.`, 'incident'],
    ['Explain this.\n```\n// outage handler\n```', 'general'],
    ['What does "planned outage" mean?', 'general'],
    ['Explain this.\nERROR outage in region 4', 'general'],
    ['> there was an outage\nHow should I answer?', 'general'],
  ])("trigger on the user's own prose only: case %#", async (message, mode) => {
    const { window } = await setUp();
    await window.act(INCIDENT);
    expect(await modesOf(window, message)).toEqual([mode]);
  });

  test('with a catastrophic trigger are reported once, and hold up no other', async () => {
    const { window } = await setUp();
    await window.act({ ...INCIDENT, name: 'slow', trigger: '^(a+)+$' });
    await window.act(INCIDENT);
    const message = `${'a'.repeat(80)}! An outage.`;
    expect(await modesOf(window, message, message)).toEqual(['incident', 'incident']);
    expect(window.log.filter((line) => line.includes('mode slow takes too long'))).toHaveLength(1);
    expect((await window.sidebar()).health.problems).toContainEqual({
      kind: 'input',
      message: expect.stringContaining('mode slow'),
    });
  });

  test.each([
    [{ name: 'Auto' }, /other than "auto"/],
    [{ name: '../up' }, /needs a name/],
    [{ prompt: ' ' }, /needs a prompt/],
    [{ prompt: 'x'.repeat(501) }, /at most 500/],
    [{ trigger: '(' }, /Invalid regular expression/],
    [{ name: 'brainstorm' }, /takes no trigger/],
  ])('are refused with a cause: case %#', async (fields, cause) => {
    await expect((await setUp()).window.act({ ...INCIDENT, ...fields })).rejects.toThrow(cause);
  });

  test('number 50 at most', async () => {
    const { window, storage } = await setUp();
    const modes = Array.from({ length: 50 }, (_, index) => `  mode-${index}: { prompt: Hurry. }`);
    writeOwnFile(storage, `version: 1\ncontext_overrides:\n${modes.join('\n')}`);
    await expect(window.act(INCIDENT)).rejects.toThrow(/at most 50 modes/);
  });

  test('in a damaged file are reported and left alone, and the reply comes with the wishes', async () => {
    const { window, storage } = await setUp();
    await window.say('keep it short');
    const path = writeOwnFile(storage, 'version: 1\ncontext_overrides: [');
    const { warnings, system } = await window.say('Why?');
    expect(warnings).toMatchObject([{ fix: { kind: 'open-file', path } }]);
    expect(system).toContain(BRIEF);
    await expect(window.act(INCIDENT)).rejects.toThrow(/damaged/);
    expect(readFileSync(path, 'utf8')).toBe('version: 1\ncontext_overrides: [');
  });
});

describe('a lock', () => {
  test('in a chat holds there alone, also after a reload, until /mode auto', async () => {
    const { window, open } = await setUp();
    expect(await said(window, '/mode Brainstorm')).toMatch(/^Mode: brainstorm, locked for this chat/);
    expect(await modesOf(window, REVIEW, '/review my loop', ELSEWHERE)).toEqual([
      'brainstorm',
      'code-review',
      'brainstorm',
    ]);
    expect(window.modeStatus()).toEqual({ name: 'brainstorm', isLocked: true });

    const reloaded = open();
    expect(await modesOf(reloaded, ELSEWHERE)).toEqual(['general']);
    reloaded.session = window.session;
    expect(await said(reloaded, '/mode')).toBe('The mode is brainstorm, locked.');
    await reloaded.say('/mode auto');
    expect(await modesOf(reloaded, 'Why?', REVIEW)).toEqual(['general', 'code-review']);
  });

  test('from outside a chat holds for every chat of the window, and for no other window', async () => {
    const { window, open } = await setUp();
    await window.say('/brainstorm');
    await window.runCommand('/mode review');
    expect(window.modeStatus()).toEqual({ name: 'code-review', isLocked: true });
    expect(await modesOf(window, ELSEWHERE)).toEqual(['code-review']);
    await endChat(window);
    expect([await modesOf(window, ELSEWHERE), await modesOf(open(), ELSEWHERE)]).toEqual([
      ['code-review'],
      ['general'],
    ]);
    await window.runCommand('/mode auto');
    expect(await modesOf(window, 'Why?')).toEqual(['general']);
  });

  test('needs a mode that exists, and ends when the mode is removed', async () => {
    const { window } = await setUp();
    expect(await said(window, '/mode incident')).toBe(
      'There is no mode "incident". There are: general, code-review, brainstorm and auto.',
    );
    await window.act(INCIDENT);
    await window.say('/mode incident');
    await window.act({ type: 'remove-mode', name: 'incident' });
    expect(window.modeStatus()).toEqual({ name: 'general', isLocked: false });
    expect(await modesOf(window, REVIEW)).toEqual(['code-review']);
  });
});

describe('a wish', () => {
  test('that names a mode holds only there', async () => {
    const { window, open } = await setUp();
    await window.act(INCIDENT);
    await window.say('in reviews be terse, in brainstorms be expansive');
    await window.say('During incidents, be blunt.');
    const later = open('/other');
    const held = async (message) => {
      const { prompt } = await later.say(message);
      await endChat(later);
      return [BRIEF, DETAILED, directive('directness:blunt')].map((wish) => prompt.includes(wish));
    };
    expect(await held(REVIEW)).toEqual([true, false, false]);
    expect(await held('Give me some ideas.')).toEqual([false, true, false]);
    expect(await held('An outage!')).toEqual([false, false, true]);
    expect(await held(ELSEWHERE)).toEqual([false, false, false]);
  });

  test('binds to a mode that was chosen by hand, and not to one that was detected', async () => {
    const { window } = await setUp();
    await window.say(`${REVIEW} And be blunt.`);
    await window.say('/review my loop, and keep it short');
    expect([await labels(window), await labels(window, 'code-review')]).toEqual([['Blunt'], ['Blunt', 'Brief']]);
  });

  test.each([['go into depth, no wait, keep it short'], [`in reviews be terse, elsewhere go into depth. ${REVIEW}`]])(
    'holds for the reply to its own message, without its opposite: %j',
    async (message) => {
      const { prompt } = await (await setUp()).window.say(message);
      expect(prompt).toContain(BRIEF);
      expect(prompt).not.toContain(DETAILED);
    },
  );
});
