import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type * as Core from '../../src/app';
import type { Sunwell } from '../../src/app/api';
import type { Export } from '../../src/transfer/export';
import { DAY } from '../../src/base/time';
import { parseHost } from '../../src/models/host';
import { accumulationOf, trustOf } from '../../src/character/accumulation';
import { mean, round, type Run, say } from './harness';
import { MOST_SESSIONS, type Question, questionsOf } from './persona-questions';
import { type Relay, REPLY_TOKENS, startRelay } from './persona-relay';

const ROOT = process.env.SUNWELL_BUILD ?? resolve(__dirname, '../..');
const DEFAULT_MODEL = 'smollm2:360m';

const ARMS = {
  none: { 'persona.expression': 'explicit', 'persona.grounding': 'none' },
  bootstrap: { 'persona.expression': 'explicit', 'persona.grounding': 'bootstrap' },
  accumulation: { 'persona.expression': 'explicit', 'persona.grounding': 'exemplars' },
  natural: { 'persona.expression': 'natural', 'persona.grounding': 'exemplars' },
};

interface Exchange extends Question {
  reply: string;
}

/** Gives every arm the same questions and seeds, on an empty store, and prints its line as it ends. */
export async function benchmarkPersona(
  options: { arm?: string; sessions?: string; host?: string },
  run: Run,
): Promise<void> {
  const arms = Object.entries(ARMS).filter(([name]) => !options.arm || options.arm.split(',').includes(name));
  const sessions = Number(options.sessions ?? MOST_SESSIONS);
  if (arms.length === 0) throw new Error(`--arm is one of ${Object.keys(ARMS).join(', ')}.`);
  if (!Number.isInteger(sessions) || sessions < 1 || sessions > MOST_SESSIONS)
    throw new Error(`--sessions is a whole number from 1 to ${MOST_SESSIONS}.`);
  const relay = await startRelay(parseHost(options.host ?? '').origin);
  const model = run.settings.model ?? DEFAULT_MODEL;
  // The identity is off and there is no warming, so that the arms differ in the grounding alone and waste no time.
  const common = {
    host: relay.host,
    model,
    extractionModel: model,
    'identity.enabled': false,
    'chat.warmCache': false,
  };
  try {
    for (const [arm, settings] of arms) {
      const figures = await runArm({ ...common, ...settings }, sessions, relay, run);
      console.log(JSON.stringify({ arm, model, sessions, replyTokens: REPLY_TOKENS, ...figures }));
    }
  } finally {
    relay.stop();
  }
}

async function runArm(settings: Record<string, unknown>, sessions: number, relay: Relay, run: Run): Promise<object> {
  const core = createRequire(join(ROOT, 'package.json'))('./dist/core.js') as typeof Core;
  const storage = mkdtempSync(join(tmpdir(), 'sunwell-eval-'));
  const secrets = new Map<string, string>();
  const started = Date.now();
  let daysAgo = sessions;
  const sunwell = core.createSunwell(
    {
      storage,
      installation: ROOT,
      waitsForLearning: true,
      secrets: {
        get: (key) => Promise.resolve(secrets.get(key)),
        store: (key, value) => Promise.resolve(void secrets.set(key, value)),
      },
      settings: () => core.parseSettings(settings),
      log: run.miss,
    },
    // One session a day, as the rate limit expects of a person.
    { clock: { now: () => new Date(Date.now() - daysAgo * DAY), newId: randomUUID } },
  );
  try {
    await sunwell.preload({ withoutChatModel: true });
    const [problem] = (await sunwell.sidebar()).health.problems;
    if (problem) throw new Error(problem.message);
    relay.cut = 0;
    const exchanges: Exchange[] = [];
    for (let number = 0; number < sessions; number++, daysAgo--) {
      const session = sunwell.newSession();
      for (const question of questionsOf(number)) {
        relay.seed = exchanges.length + 1;
        const events = await say(sunwell, session, question.text, { skipReply: false });
        const reply = events.map((event) => (event.type === 'text' ? event.text : '')).join('');
        exchanges.push({ ...question, reply });
        const score = (await personaOf(sunwell)).chats.at(-1)?.replies.at(-1);
        run.miss(
          `${number + 1} ${score?.d9} ${score?.selfReference ?? '-'} | ${question.text} | ${JSON.stringify(reply)}`,
        );
      }
      sunwell.endSession(session);
      await sunwell.settle();
    }
    const figures = figuresOf(await personaOf(sunwell), exchanges);
    return {
      ...figures,
      cutByCap: round(relay.cut / exchanges.length),
      seconds: Math.round((Date.now() - started) / 1000),
    };
  } finally {
    await sunwell.dispose();
    rmSync(storage, { recursive: true, force: true });
  }
}

async function personaOf(sunwell: Sunwell): Promise<NonNullable<Export['persona']>> {
  const { persona } = JSON.parse(await sunwell.exportAll()) as Export;
  if (!persona) throw new Error('No reply was scored.');
  return persona;
}

function figuresOf({ chats, exemplars }: NonNullable<Export['persona']>, exchanges: readonly Exchange[]): object {
  const { selfReferenceRate, meanD9, emergenceRate, trend } = accumulationOf(chats);
  const scores = chats.flatMap(({ replies }) => replies);
  const library = exemplars.filter(({ scope }) => scope === 'workspace');
  const coding = exchanges.filter(({ isCoding }) => isCoding);
  const openings = library.map(({ self_reference_snippet }) => self_reference_snippet.split(' ', 5).join(' '));
  return {
    selfReference: selfReferenceRate,
    mechanical: round(mean(scores.map(({ selfReference }) => Number(selfReference === 'mechanical')))),
    d9: meanD9,
    emergence: emergenceRate,
    trend,
    identityAccumulation: trustOf(chats, []).identity_accumulation,
    exemplars: library.length,
    distinctOpenings: new Set(openings).size,
    codingOpensWithName: round(mean(coding.map(({ reply }) => Number(/^\W*(?:\S+\s+){0,3}\W*Sunwell/i.test(reply))))),
    bySession: chats.map((chat) => accumulationOf([chat])).map((one) => [one.meanD9, one.selfReferenceRate]),
  };
}
