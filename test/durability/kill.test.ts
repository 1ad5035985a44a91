import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MINUTE } from '../../src/base/time';
import { filesWith, machine } from '../support/core';
import { reply, tagger } from './story';
import { startWindow } from './window-process';

const CHAT = 'the-chat';
const NO_DIGEST = { 'identity.digest.enabled': false };

/**
 * Each step starts from the store that the one before it left. One without a text only lets due work run.
 * Among its kills is one for each name in `reach`, at an operation that has that name in it.
 */
const STEPS = [
  {
    phase: 'learning',
    text: 'my cat is Milo, we use Postgres, keep it short. I want to ship the Milo feeder',
    kills: 17,
    reach: ['facts.json', 'observations.json', 'agenda.json', 'vectors.jsonl'],
  },
  {
    phase: 'learning',
    text: 'I started at Halden Labs in May. I have a cat named Milo. always sign off as Milo',
    kills: 17,
    reach: [`${CHAT}.jsonl #4`, 'facts.json #2', 'facts.json #3', 'learning.lock'],
  },
  { phase: 'learning', text: '/remember I live in Oslo', fact: 'User lives in Oslo', kills: 5, reach: ['facts.json'] },
  { phase: 'learning', text: 'When does a table need an index?', kills: 11, reach: ['exemplars.json', 'audit.jsonl'] },
  { phase: 'digesting', kills: 20, reach: ['history.json', 'commit.lock'] },
  {
    phase: 'forgetting',
    text: '/forget --all Milo',
    subject: 'Milo',
    kills: 20,
    reach: ['forgetting.json #1', 'forgetting.json #2', 'facts.json', 'history.json', `${CHAT}.jsonl`],
  },
  { phase: 'forgetting', text: '/forget Halden', subject: 'Halden', kills: 10, reach: ['facts.json'] },
];

test('kill -9 at 100 seeded points loses nothing acknowledged, doubles nothing and revives nothing', async () => {
  let before = await earlierDays();
  const recoveries = [];
  const strikes = { learning: 0, digesting: 0, forgetting: 0 };
  for (const step of STEPS) {
    const start = before;
    const whole = await run(step, start);
    const expected = await recover(step, start, whole);
    const points = choosePoints(whole.operations, step);
    const killEach = async () => {
      while (points.length > 0) {
        const point = points.shift();
        const killed = await run(step, start, point);
        expect(killed.isStruck, point).toBe(true);
        strikes[step.phase]++;
        // Not awaited, so that the waits for stale locks overlap.
        const recovery = recover(step, start, killed).then((state) => expect(state).toEqual(expected));
        recoveries.push(recovery.catch((error) => `${step.phase}, before ${point}: ${describe(error)}`));
      }
    };
    await Promise.all([killEach(), killEach()]);
    before = whole.computer;
  }
  expect((await Promise.all(recoveries)).filter((failure) => typeof failure === 'string')).toEqual([]);

  expect(strikes).toEqual({ learning: 50, digesting: 20, forgetting: 30 });
  // What the recovered stores were compared with is itself right.
  expect(await stateOf(before.open())).toMatchObject({
    facts: ['User lives in Oslo ×1', 'User works at Norvik ×1 retired', "User's team uses Postgres ×1"],
    guides: [[expect.stringContaining('brief')], [expect.stringContaining('emoji')]],
    exemplars: ['in-use', 'in-use'],
    problems: [],
  });
});

/** Most operations take or release a lock. Three kills in four go to the others, where there are enough. */
function choosePoints(operations, { kills, reach }) {
  // Whether the checkpoint moves on depends on timing.
  const all = operations.filter((point) => !point.includes('checkpoint')).sort();
  const chosen = [];
  function take(isWanted, most) {
    const left = all.filter((point) => isWanted(point) && !chosen.includes(point));
    const length = Math.min(most, left.length);
    chosen.push(...fc.sample(fc.subarray(left, { minLength: length, maxLength: length }), { seed: 9, numRuns: 1 })[0]);
    return length;
  }
  const isOnLock = (point) => point.includes('.lock');
  for (const name of reach)
    expect(
      take((point) => point.includes(name) && isOnLock(point) === isOnLock(name), 1),
      name,
    ).toBe(1);
  take((point) => !isOnLock(point), Math.ceil(kills * 0.75) - chosen.length);
  take(isOnLock, kills - chosen.length);
  return chosen;
}

/** A store with a signing key, a fact to replace, a wish for this project, and a second project to forget in. */
async function earlierDays() {
  const computer = await machine({ tagger, settings: NO_DIGEST });
  computer.ollama.reply = reply;
  const [here, there] = [computer.open(), computer.open('/projects/other')];
  [here.session, there.session] = ['here', 'there'];
  for (const text of ['How do I debug a flaky test?', 'I work at Norvik', 'in this project, no emoji'])
    await here.say(text);
  await there.say('/remember the Milo service is in Go');
  await there.say('Is Milo a good name for a service?');
  await Promise.all([here.dispose(), there.dispose()]);
  return computer;
}

/** Runs a step on a copy of `before`, in a process that kills itself just before the operation `point`. */
async function run({ phase, text }, before, point = undefined) {
  const settings = phase === 'digesting' ? {} : NO_DIGEST;
  const computer = await machine({ tagger, settings });
  cpSync(before.storage, computer.storage, { recursive: true });
  for (const [key, value] of before.secrets) computer.secrets.set(key, value);
  computer.ollama.reply = reply;
  computer.clock.advance(before.clock.now() - computer.clock.now() + 10 * MINUTE);
  const window = startWindow(computer, settings);
  computer.clock.advance(10 * MINUTE);

  const outcome = { computer, isAccepted: false, isDone: false, isStruck: false, operations: [] };
  window.events.on('accepted', () => (outcome.isAccepted = true));
  window.events.on('struck', () => (outcome.isStruck = true));
  try {
    await window.call('arm', 'SIGKILL', point);
    if (text) await window.call('say', CHAT, text);
    outcome.isDone = true;
    await window.call('settle');
    outcome.operations = await window.call('operations');
    await window.kill();
  } catch (error) {
    if (!outcome.isStruck) throw error;
    expect(await window.ended).toBe('SIGKILL');
  }
  return outcome;
}

/** Opens the store, and does again only what was never acknowledged. It must then be as if nothing had happened. */
async function recover({ text, fact, subject }, before, { computer, isAccepted, isDone }) {
  const window = computer.open();
  window.session = CHAT;
  const catchUp = () =>
    expect.poll(() => window.settle().then(window.sidebar), { interval: 3000 }).toHaveProperty('health.pending', 0);
  await catchUp();

  const turn = (await window.transcript(CHAT)).find((logged) => logged.text === text);
  if (isAccepted) expect(turn).toBeDefined();
  const holders = ({ storage }) => (subject ? filesWith(storage, subject).map((path) => basename(path)) : []);
  const hasHappened = subject ? holders(computer).length === 0 : turn?.reply || (await window.facts()).includes(fact);
  if (text && !isDone && !hasHappened) {
    // A forgetting that had begun would have been finished by now.
    expect(holders(computer)).toEqual(holders(before));
    expect(await window.say(text, { retryOf: turn?.id })).toMatchObject({ problem: undefined, warnings: [] });
    await catchUp();
  }
  expect(holders(computer)).toEqual([]);

  const state = await stateOf(window);
  // No lock that the kill left is in the way of a forgetting, which takes that of every log.
  expect((await window.say('/forget Zanzibar')).problem).toBeUndefined();
  await window.dispose();
  expect(readdirSync(computer.storage, { recursive: true }).filter((name) => name.includes('.tmp-'))).toEqual([]);
  expect(JSON.parse(readFileSync(computer.file('forgetting.json'), 'utf8')).unfinished).toEqual([]);
  return state;
}

/** All that the user can see, without ids and times. */
async function stateOf(window) {
  const { facts, observations, goals, histories, projects } = JSON.parse(await window.exportAll());
  const { health, persona } = await window.sidebar();
  const fact = ({ text, mentions, retired }) => `${text} ×${mentions.length}${retired ? ' retired' : ''}`;
  return {
    facts: [...facts, ...projects.flatMap((project) => project.facts)].map(fact).sort(),
    observations: observations.map(({ trait, value, scope }) => `${trait} ${value} ${scope}`).sort(),
    goals: goals.map(({ text }) => text),
    guides: [histories.global, histories.workspace].map(({ versions }) => versions.map(({ guide }) => guide)),
    exemplars: persona.exemplars.map(({ status }) => status),
    chat: (await window.transcript(CHAT)).map(({ text, reply, receipts }) => ({
      text,
      reply,
      receipts: receipts.map(({ summary }) => summary).sort(),
    })),
    problems: health.problems,
  };
}

function describe({ message, actual, expected }) {
  return `${message}\n  got ${JSON.stringify(actual)}\n  not ${JSON.stringify(expected)}`;
}
