import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/core';
import { deltas, directive, exported, labels, modeView, said, setUp } from '../style/support';

const GLOBAL = `# for every project
version: 1
last_updated: "2026-02-03T09:00:00Z"
observation_count: 64

identity:
  confidence: 0.8
  prompt: |
    This person enjoys dry humour and would rather hear the bad
    news first. Mention trade-offs.
`;
const OBSERVATIONS = `observations:
  - timestamp: "2026-02-04T11:00:00Z"
    observation: "Writes in a relaxed way"
    confidence: 0.9
  - timestamp: "2026-02-04T11:05:00Z"
    observation: "Checks whether memory works"
  - observation: "Shares personal details about sailing"
`;
const IDENTITY = `identity:
  confidence: 0.7
  tone: "wry"
  pace: "steady"
  values: ["plain words", "being heard"]
  prompt: |
    This person likes it when you remember details of their boat.
`;
const SESSION = `version: 1
last_updated: "2026-02-04T12:00:00Z"
turn_count: 12
inherits_from: "~/.sunwell/global_identity.yaml"
${OBSERVATIONS}${IDENTITY}`;

async function importing(window, yaml) {
  const path = join(temporaryFolder(), 'identity.yaml');
  writeFileSync(path, yaml);
  return (await window.importFile(path)).lines.map(({ text }) => text);
}

async function expectSessionIn(window) {
  const { system } = await window.say('Why?');
  expect(system).toContain(
    '## User Interaction Style\n\nThis person likes it when you remember details of their boat.',
  );
  for (const facet of ['tone: wry', 'pace: steady', 'values: plain words; being heard'])
    expect(system).toContain(facet);
  expect((await exported(window)).observations).toMatchObject([
    {
      trait: 'tone',
      value: 'casual',
      confidence: 0.9,
      at: '2026-02-04T11:00:00.000Z',
      quote: 'Writes in a relaxed way',
    },
    { trait: 'other', value: 'tests-memory', confidence: 0.8 },
    { trait: 'other', value: 'Shares personal details about sailing', source: 'inferred' },
  ]);
}

test('a global file, with CRLF and a byte order mark', async () => {
  const { window, open } = await setUp();
  expect(await importing(window, `\uFEFF${GLOBAL.replaceAll('\n', '\r\n')}`)).toEqual(['Imported the guide.']);
  expect((await open('/other').say('Why?')).system).toContain(
    'would rather hear the bad news first. Mention trade-offs.',
  );
  expect((await exported(window)).histories.global.versions).toMatchObject([
    { at: '2026-02-03T09:00:00.000Z', confidence: 0.8, observationCount: 64 },
  ]);
});

test('a session file', async () => {
  const { window } = await setUp();
  expect(await importing(window, SESSION)).toEqual([
    'Imported the guide, tone, pace, values; 3 observations.',
    'Not used: inherits_from.',
  ]);
  await expectSessionIn(window);
  expect(await deltas(window)).toEqual(['1 Imported, after 12 turns']);
});

test('observations nested under the identity', async () => {
  const { window } = await setUp();
  await importing(window, IDENTITY + OBSERVATIONS.replace(/^(?=.)/gm, '  '));
  await expectSessionIn(window);
});

test.each(['\n', '---\n'])('both files in one, joined by %j, and a second time', async (joint) => {
  const { window } = await setUp();
  const report = await importing(window, GLOBAL + joint + SESSION);
  expect(report[1]).toContain('(the guide before it stays as a version)');
  await importing(window, GLOBAL + joint + SESSION);
  await expectSessionIn(window);
  expect(await deltas(window)).toEqual(['2 Imported, after 12 turns', '1 Imported']);
  await window.say('/identity restore 1');
  expect((await window.say('Why?')).system).toContain('dry humour');
});

test('modes, earlier versions and other people', async () => {
  const { window } = await setUp();
  const report = await importing(
    window,
    `global_identity: { prompt: Mention trade-offs. }
context_overrides:
  code-review: { prompt: Look for races first., trigger: "inspect|check" }
  incident: { prompt: Name the next command., trigger: outage }
identity_history:
  - { version: 1, date: 2026-01-02, observation_count: 4, prompt: A newcomer., delta: First impressions }
identities:
  noor: { prompt: Likes diagrams., last_active: "2026-02-01T08:00:00Z" }
active_user: noor
`,
  );
  expect(report).toEqual([
    'Imported the guide; 2 modes; 1 earlier version.',
    'Imported for noor: the guide. /user noor switches.',
    'Detected by meaning, so their triggers are not used: code-review.',
    'Not used: identities.noor.last_active, active_user.',
  ]);
  expect(await deltas(window)).toEqual(['2 Imported', '1 First impressions']);
  expect((await window.say('How do I check if a key exists?')).system).toContain('Mention trade-offs.');
  expect((await window.say('Is this safe to merge?')).prompt).toContain('Look for races first.');
  expect((await window.say('We have an outage.')).prompt).toContain('Name the next command.');
  await window.say('/user noor');
  expect((await window.say('Why?')).system).toMatch(/Style\n\nLikes diagrams\.$/);
});

test("the user's wishes outrank an import, and their earlier guide can be restored", async () => {
  const { window } = await setUp();
  await window.say('keep it short');
  await window.act({ type: 'edit-guide', text: 'Call me Skipper.' });
  await importing(window, 'identity:\n  prompt: Loves boats. Wants detailed answers.');
  expect((await modeView(window)).guide).toBe(`Loves boats. ${directive('length:brief')}`);
  expect((await deltas(window))[0]).toBe('3 Imported');
  expect(await said(window, '/identity restore 2')).toContain('Call me Skipper.');
  expect(await labels(window)).toEqual(['Brief']);
});

test('an identity below 0.6 is kept as a version, and is in no prompt', async () => {
  const { window } = await setUp();
  expect((await importing(window, IDENTITY.replace('0.7', '0.5')))[0]).toContain('as a version only');
  expect((await window.say('Why?')).prompt).not.toMatch(/boat|wry/);
  expect((await window.sidebar()).versions).toMatchObject([
    { isCurrent: false, guide: expect.stringContaining('boat') },
  ]);
});

test('observations past the cap are reported', async () => {
  const { window } = await setUp();
  const many = Array.from({ length: 60 }, (_, index) => ({ observation: `Habit ${index}` }));
  expect(await importing(window, JSON.stringify({ observations: many }))).toEqual([
    'Imported 50 observations (10 more were known, removed or past the cap).',
  ]);
});

test.each([
  ['', /it is empty/],
  ['# a comment', /no identity/],
  ['name: build', /no identity/],
  ['- a list', /not valid/],
  ['identity: [', /damaged/],
  ['identity:\n  prompt: one\n  prompt: two', /damaged.*unique/],
  [GLOBAL.replace('version: 1', 'version: 2'), /format version 2/],
  [`identity:\n  prompt: ${'x'.repeat(501)}`, /identity.prompt: it can have at most 500/],
  [`${GLOBAL}---\nobservations: [{ observation: " " }]`, /observations.0.observation: it is empty/],
  ['observations: [{ observation: Hums, timestamp: last spring }]', /timestamp: it is not a date/],
  [`${GLOBAL}context_overrides:\n  ops: { prompt: Hurry., trigger: "(" }`, /ops.trigger: Invalid regular expression/],
])('bad file %# is refused with its cause, and nothing of it is kept', async (yaml, cause) => {
  const { window } = await setUp();
  await expect(importing(window, yaml)).rejects.toThrow(cause);
  const { identity, observations } = await exported(window);
  expect([identity, observations]).toEqual([{ version: 1 }, []]);
});
