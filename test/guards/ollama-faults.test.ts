import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { withDeadline } from '../../src/base/deadline';
import { MINUTE } from '../../src/base/time';
import { call, NEVER } from '../agents/support';
import { machine } from '../support/core';
import { CAT, FISH, tagger } from '../support/dana';

const line = (data) => `${JSON.stringify(data)}\n`;
const PIECE = line({ message: { content: 'Half' }, done: false });
const LAST = line({ message: { content: '' }, done: true });
const SILENT = /sent nothing from \S+ for 5 minutes.*restart Ollama/;
const STUCK = /did not answer within 5 seconds.*restart it/;

/** A window whose timers a test can wind forward. Warming is off, so that each request is one that the test caused. */
async function setUp() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const { open, ollama } = await machine({ tagger, settings: { 'chat.warmCache': false } });
  const window = open();
  await window.settle();
  /** Gives the first response that is written wrongly. */
  const breakAt = (path, fault) =>
    new Promise((resolve) => (ollama.faults[path] = (response) => (resolve(response), fault(response))));
  return { window, ollama, breakAt, mend: () => (ollama.faults = {}) };
}

/** Winds the clock forward for as long as something hangs. */
async function outwait(work, step) {
  const winding = setInterval(() => vi.advanceTimersByTime(step), 250);
  return work.finally(() => clearInterval(winding));
}

const HANGS = [
  ['before its headers', '/api/chat', () => {}, SILENT],
  ['after its headers', '/api/chat', (response) => response.flushHeaders(), SILENT],
  ['mid-stream', '/api/chat', (response) => response.write(PIECE), SILENT],
  ['in the listing', '/api/tags', () => {}, STUCK],
  ['in the body of the listing', '/api/tags', (response) => response.write('{"models'), STUCK],
];

describe.each(HANGS)('Ollama hangs %s', (_, path, fault, message) => {
  test('Stop ends the turn and closes the request', async () => {
    const { window, breakAt } = await setUp();
    const stop = new AbortController();
    const [reached, saying] = [breakAt(path, fault), window.say('hello', { signal: stop.signal, settle: false })];
    const closed = once(await reached, 'close');
    stop.abort();
    expect((await saying).events.at(-1)).toEqual({ type: 'done', cancelled: true });
    await closed;
  });

  test('the reply ends in one message with a retry, which then works', async () => {
    const { window, breakAt, mend } = await setUp();
    const [reached, saying] = [breakAt(path, fault), window.say('I use fish', { settle: false })];
    await reached;
    mend();
    const { events, turn } = await outwait(saying, 5 * MINUTE);
    expect(events.filter(({ problem }) => problem)).toMatchObject([
      { type: 'error', problem: { message: expect.stringMatching(message), fix: { kind: 'retry' } } },
    ]);
    expect((await window.say('I use fish', { retryOf: turn })).reply).toBe('Fine.');
    expect(await window.facts()).toEqual([FISH]);
  });
});

test('learning that hangs is given up with the reason, and resumes unasked', async () => {
  const { window, ollama } = await setUp();
  const usual = ollama.answer;
  ollama.answer = () => new Promise(() => {});
  await window.say('I use fish', { settle: false });
  await expect.poll(() => ollama.questions()).toHaveLength(1);
  vi.advanceTimersByTime(5 * MINUTE);
  await expect.poll(() => window.log.join()).toMatch(SILENT);
  expect((await window.sidebar()).health).toMatchObject({
    state: 'blocked',
    pending: 1,
    problems: expect.arrayContaining([expect.objectContaining({ message: expect.stringMatching(SILENT) })]),
  });
  ollama.answer = usual;
  vi.advanceTimersByTime(5000);
  await expect.poll(() => window.facts()).toEqual([FISH]);
});

test('a model that reads for four minutes, and then pauses as long, is waited for', async () => {
  const { window, breakAt } = await setUp();
  const reached = breakAt('/api/chat', () => {});
  const events = [];
  const saying = (async () => {
    for await (const event of window.runTurn(window.session, { text: 'hello' }, NEVER)) events.push(event);
  })();
  const response = await reached;
  vi.advanceTimersByTime(4 * MINUTE);
  response.write(PIECE);
  await expect.poll(() => events.at(-1).text).toBe('Half');
  vi.advanceTimersByTime(4 * MINUTE);
  response.end(LAST);
  await saying;
  expect(events.at(-1)).toEqual({ type: 'done', cancelled: false });
});

test('while embeddings hang, a reply and a tool recall by keywords, and the worker lets go', async () => {
  const { window, breakAt, mend } = await setUp();
  await window.say('my cat is Milo');
  const recalled = [breakAt('/api/embed', () => {}), call(window, 'recall', { query: 'cat' })];
  await recalled[0];
  vi.advanceTimersByTime(10_000);
  expect(await recalled[1]).toContain(CAT);

  const reached = breakAt('/api/embed', () => {});
  const saying = window.say('I use fish. Is my cat Milo well?', { settle: false });
  await reached;
  vi.advanceTimersByTime(5 * MINUTE);
  expect(await saying).toMatchObject({ reply: 'Fine.', prompt: expect.stringContaining(CAT) });
  await breakAt('/api/embed', () => {});
  mend();
  vi.advanceTimersByTime(5 * MINUTE);
  await window.settle();
  expect(await window.facts()).toEqual([FISH, CAT]);
});

test('a download that hangs says so', async () => {
  const { window, breakAt } = await setUp();
  const reached = breakAt('/api/pull', () => {});
  const fixing = window.fix({ kind: 'download', label: 'Download', models: ['big'] }, () => {}, NEVER);
  await reached;
  vi.advanceTimersByTime(5 * MINUTE);
  await expect(fixing).rejects.toMatchObject({
    problem: { message: expect.stringMatching(SILENT), fix: { models: ['big'] } },
  });
});

const send = (text) => (response) => response.end(text);
const fail = (status, text) => (response) => response.writeHead(status).end(text);

test.each([
  ['dies mid-stream', '/api/chat', (response) => response.write(PIECE, () => response.destroy()), /broke off.*Try/],
  ['hangs up at once', '/api/chat', (response) => response.destroy(), /broke off.*Try again/],
  ['ends without done', '/api/chat', send(PIECE), /broke off.*Try again/],
  ['sends an error under 200', '/api/chat', send(line({ error: 'no memory' })), /failed: no memory\. Try again/],
  ['sends a line with no message', '/api/chat', send(line({ done: true })), /has no message\. Try again/],
  ['is too busy', '/api/chat', fail(503, line({ error: 'busy '.repeat(9999) })), /^.{0,500}another model\.$/],
  ['has lost the model', '/api/chat', fail(404, line({ error: 'not found' })), /does not have the model.*pull/],
  ['lists an error under 200', '/api/tags', send(line({ error: 'no such folder' })), /no such folder.*Check/],
  ['is down behind a proxy', '/api/tags', fail(502, 'Bad Gateway'), /is down or overloaded.*running/],
])('Ollama %s: reply and learning say so, and learning resumes', async (_, path, fault, message) => {
  const { window, breakAt, mend } = await setUp();
  breakAt(path, fault);
  const { events } = await window.say('I use fish');
  const problem = { message: expect.stringMatching(message), fix: expect.anything() };
  expect(events.filter((event) => event.problem)).toMatchObject([{ type: 'error', problem }]);
  const { health } = await window.sidebar();
  expect([health.state, health.pending, health.problems[0]]).toMatchObject(['blocked', 1, problem]);
  mend();
  vi.advanceTimersByTime(5000);
  await expect.poll(() => window.facts()).toEqual([FISH]);
});

test('an error in the place of embeddings is named, and the reply comes', async () => {
  const { window, breakAt } = await setUp();
  await window.say('my cat is Milo');
  breakAt('/api/embed', send(line({ error: 'runner crashed' })));
  expect((await window.say('Is my cat Milo well?')).prompt).toContain(CAT);
  expect(window.log.join()).toContain('all-minilm:latest failed: runner crashed');
});

test('a deadline outlives a garbage collection', async () => {
  setFlagsFromString('--expose-gc');
  const signal = withDeadline(NEVER, 100);
  setImmediate(runInNewContext('gc'));
  await once(signal, 'abort');
  expect(signal.reason.name).toBe('TimeoutError');
});
