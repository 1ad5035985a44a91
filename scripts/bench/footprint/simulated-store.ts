import { utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { userFolder } from '../../../src/knowledge/users';
import { Workspaces } from '../../../src/project/workspaces';
import { derivedId } from '../../../src/base/ids';
import { DAY, MINUTE } from '../../../src/base/time';
import type { StoredObservation } from '../../../src/style/observation';
import { snapshot } from '../../../src/style/snapshot';
import { withVersion } from '../../../src/style/versions';
import { Knowledge } from '../../../src/knowledge/knowledge';
import type { StoredFact } from '../../../src/facts/fact';
import type { SessionRecord } from '../../../src/archive/session';
import type { Approved, Embedder } from '../../../src/models/ports';
import { Journal } from '../../../src/storage/journal';
import { type TelemetryRecord, telemetryRecordSchema } from '../../../src/telemetry/telemetry';
import { NEVER } from '../../eval/harness';
import { inventedFacts } from '../invented-facts';
import { NOISE_EMBEDDER } from './noise-embedder';
import { type SimulatedChat, simulatedChats, type SimulatedTurn } from './simulated-chats';
import { writePersona } from './simulated-persona';

export interface Usage {
  turns: number;
  days: number;
  facts: number;
  /** What the turns say. By default a few questions, over and over. */
  messages?: readonly string[];
  /** The folder that the chats are about. By default none is open. */
  project?: string;
  embedder?: Approved<Embedder>;
}

const TURNS_PER_OBSERVATION = 10;
const TURNS_PER_VERSION = 100;
const TURNS_PER_GOAL = 200;
const OPEN_GOALS = 5;
const LOGS_AT_ONCE = 50;
const TURNS_AT_ONCE = 10_000;

/** Leaves in `storage` what so much use would, through Sunwell's own stores and so within their caps. */
export async function writeSimulatedStore(storage: string, usage: Usage): Promise<void> {
  const { project, embedder = NOISE_EMBEDDER } = usage;
  const workspaces = new Workspaces({ storage, workspace: project ? { uri: project } : undefined });
  const workspace = userFolder(await workspaces.current(), 'default');
  const knowledge = new Knowledge({ global: userFolder(storage, 'default'), workspace });
  const chats = simulatedChats(usage.turns, Date.now() - usage.days * DAY, Date.now() - 180 * MINUTE, usage.messages);
  const turns = chats.flatMap((chat) => chat.turns);
  for (let start = 0; start < chats.length; start += LOGS_AT_ONCE) {
    await Promise.all(chats.slice(start, start + LOGS_AT_ONCE).map((chat) => writeLog(knowledge, chat)));
  }
  await knowledge.archive.index.follow();
  await knowledge.archive.index.embed(embedder, NEVER);
  await writeFacts(knowledge, turns, usage.facts);
  await knowledge.recall.vectors.fill(await knowledge.facts.inForce(), embedder, NEVER);
  await writeIdentity(knowledge, turns);
  await writeGoals(knowledge, turns);
  await writePersona(knowledge.persona, storage, chats);
  const telemetry = new Journal(join(knowledge.folders.global, 'telemetry.jsonl'), telemetryRecordSchema);
  for (let start = 0; start < turns.length; start += TURNS_AT_ONCE)
    await telemetry.append(...turns.slice(start, start + TURNS_AT_ONCE).flatMap(telemetryOf));
}

async function writeLog({ sessions }: Knowledge, { id, turns }: SimulatedChat): Promise<void> {
  const records = turns.flatMap(({ turn, at, question, reply }): SessionRecord[] => [
    {
      type: 'turn',
      id: turn,
      at,
      text: question,
      mode: 'general',
      isModeChosen: false,
      isLearnable: true,
      isObservable: true,
    },
    {
      type: 'reply',
      turn,
      text: reply,
      model: 'chat',
      destination: 'Ollama',
      wasInformed: true,
      used: [],
      isCancelled: false,
    },
    { type: 'learned', turn, outcomes: [], notes: [], isFinal: true },
  ]);
  await sessions.append(id, ...records);
  const written = new Date(turns.at(-1)?.at ?? 0);
  await utimes(join(sessions.folder, `${id}.jsonl`), written, written);
}

async function writeFacts(knowledge: Knowledge, turns: SimulatedTurn[], amount: number): Promise<void> {
  const stored = inventedFacts(amount).map((text, index): StoredFact => {
    const { turn, session, at } = turns[Math.floor((index * turns.length) / amount)] as SimulatedTurn;
    const mention = { turn, session, at, quote: text.replace(/^User/, 'I') };
    return { id: derivedId(text), text, topic: 'other', mentions: [mention] };
  });
  await knowledge.commit((draft) => draft.facts.add('workspace', stored));
}

async function writeIdentity(knowledge: Knowledge, turns: SimulatedTurn[]): Promise<void> {
  const { identity } = knowledge;
  const observations = every(TURNS_PER_OBSERVATION, turns).map(({ turn, session, at }, index): StoredObservation => ({
    id: derivedId(turn, 'length'),
    turn,
    session,
    at,
    mode: 'general',
    trait: 'length',
    value: 'brief',
    source: index % 10 === 0 ? 'stated' : 'inferred',
    confidence: 0.9,
    quote: 'keep it short',
  }));
  await knowledge.commit((draft) => draft.observations.add('global', observations));
  const data = await identity.read();
  await identity.histories.global.update((history) => ({
    ...every(TURNS_PER_VERSION, turns).reduce((all, { at }) => withVersion(all, snapshot(data, new Date(at))), history),
    digested: { at: new Date().toISOString(), observations: data.observations.map(({ id }) => id) },
  }));
}

async function writeGoals(knowledge: Knowledge, turns: SimulatedTurn[]): Promise<void> {
  const goals = every(TURNS_PER_GOAL, turns).map(({ turn, session, at }, index, all) => {
    const [text, set] = [`Get release ${index + 1} out`, { turn, session, at }];
    const done = index < all.length - OPEN_GOALS ? set : undefined;
    return { id: derivedId(turn, 'goal'), text, quote: text, priority: 'normal' as const, set, touched: set, done };
  });
  await knowledge.commit((draft) => draft.goals.add('workspace', goals));
}

function telemetryOf({ session, at }: SimulatedTurn): TelemetryRecord[] {
  const chat = derivedId('chat', session);
  return [
    { event: 'turn', hasIdentity: true, isInExperiment: false, sentiment: 0, at, chat },
    { event: 'extraction', milliseconds: 60, facts: 0, observations: 0, at, chat },
  ];
}

function every<T>(step: number, items: readonly T[]): T[] {
  return items.filter((_, index) => index % step === 0);
}
