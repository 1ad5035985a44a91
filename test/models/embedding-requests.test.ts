import { expect, onTestFinished, test, vi } from 'vitest';
import { EmbeddingRequests } from '../../src/models/embedding-requests';
import { NEVER } from '../agents/support';

/** A server that answers only when a test says so. */
function setUp() {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const sent = [];
  const embed = (_model, _texts, signal) =>
    new Promise((answer, fail) => {
      sent.push({ answer, signal });
      signal.addEventListener('abort', () => fail(signal.reason));
    });
  const requests = new EmbeddingRequests({ embed });
  /** What has come of a request after so many milliseconds. */
  async function after(ms, text, meanwhile = () => {}) {
    let outcome = 'waiting';
    requests.embed('mini', [text], NEVER).then(
      (vectors) => (outcome = vectors),
      (error) => (outcome = error.message),
    );
    meanwhile();
    await vi.advanceTimersByTimeAsync(ms);
    return outcome;
  }
  return { requests, sent, after };
}

test('only the first request of a stall is waited for at length, and only that one stays open', async () => {
  const { requests, sent, after } = setUp();
  expect(await after(4000, 'one')).toMatch(/mini is slow to answer/);
  expect(await after(500, 'two')).toMatch(/mini is slow to answer/);
  expect(sent.map(({ signal }) => signal.aborted)).toEqual([false, true]);
  requests.close();
  expect(sent[0].signal.aborted).toBe(true);
});

test('a late answer serves the next attempt, so that a slow model still gets through its work', async () => {
  const { sent, after } = setUp();
  await after(60_000, 'one');
  sent[0].answer([[1]]);
  await vi.advanceTimersByTimeAsync(0);
  expect([await after(0, 'one'), sent.length]).toEqual([[[1]], 1]);
  expect(await after(3000, 'two')).toBe('waiting');
});

test('an answer ends the stall, though the first request never gets one', async () => {
  const { sent, after } = setUp();
  await after(4000, 'one');
  expect(await after(0, 'two', () => sent[1].answer([[2]]))).toEqual([[2]]);
  expect(await after(3000, 'three')).toBe('waiting');
});
