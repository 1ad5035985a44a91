// Scores the habits that are proposed for the real messages of training/data/real/.
// Usage: npx tsx scripts/eval/habits.ts [--host URL] [--show] [--keep FOLDER]
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import type { HabitRow } from '../../src/protocol/habits';
import { core, readJsonLines, ROOT, round } from './harness';

/** A message is named by its line in its source's file, from 1. */
const sourceSchema = z.object({
  source: z.string(),
  /** The number of each message's chat. */
  chats: z.array(z.int()),
  /** One that `isArguable` need not be found, and counts neither way if it is. */
  habits: z.array(z.object({ habit: z.string(), lines: z.array(z.int()), isArguable: z.boolean().optional() })),
  /** Written rewordings, each put before a real message in a second run. */
  planted: z
    .array(z.object({ habit: z.string(), wordings: z.array(z.object({ line: z.int(), text: z.string() })) }))
    .optional(),
});
type Source = z.infer<typeof sourceSchema>;

interface Person extends Pick<Source, 'chats' | 'habits'> {
  name: string;
  set: string;
  messages: string[];
}

/** The sources that the tagger is never trained on. */
const UNSEEN = ['r4', 'r7'];
const FEWEST_MESSAGES = 5;
const START_MS = Date.UTC(2026, 0, 1);
const STEP_MS = 3_600_000;

const { values: options } = parseArgs({
  options: { host: { type: 'string' }, show: { type: 'boolean' }, keep: { type: 'string' } },
});

function peopleOf({ source, chats, habits, planted }: Source): Person[] {
  const lines = readFileSync(join(ROOT, 'training/data/real', `${source}.txt`), 'utf8')
    .trimEnd()
    .split('\n');
  if (lines.length !== chats.length) throw new Error(`${source}.txt no longer has the lines that were labelled.`);
  const messages = lines.map((line) =>
    (line.split(' ⟫ ').at(-1) ?? '')
      .replace(/^(?:%\S+ )+/, '')
      .replace(/⟦[^|]*\||⟧/g, '')
      .replaceAll('\\n', '\n'),
  );
  const real = { name: source, set: UNSEEN.includes(source) ? 'unseen' : 'trainedOn', chats, habits, messages };
  if (!planted) return [real];
  const added = new Map(planted.flatMap(({ wordings }) => wordings.map(({ line, text }) => [line, `${text}\n`])));
  return [
    real,
    {
      name: `${source}-planted`,
      set: 'planted',
      chats,
      habits: [
        ...habits.map((habit) => ({ ...habit, isArguable: true })),
        ...planted.map(({ habit, wordings }) => ({ habit, lines: wordings.map(({ line }) => line) })),
      ],
      messages: messages.map((message, at) => (added.get(at + 1) ?? '') + message),
    },
  ];
}

/** Nothing is learned, so that no habit is hidden by a rule. */
async function proposalsFor({ name, messages, chats }: Person, folder: string): Promise<HabitRow[]> {
  const history = join(folder, name, 'history.jsonl');
  const settings = core.parseSettings({ host: options.host });
  const sunwell = core.createSunwell({
    storage: join(folder, name, 'store'),
    workspace: { uri: pathToFileURL(folder).href },
    installation: ROOT,
    waitsForLearning: true,
    settings: () => settings,
    log: () => undefined,
  });
  try {
    if (!existsSync(history)) {
      const records = messages.map((display, at) =>
        JSON.stringify({
          display,
          timestamp: START_MS + (at + 1) * STEP_MS,
          project: folder,
          sessionId: `c${chats[at]}`,
        }),
      );
      mkdirSync(join(folder, name), { recursive: true });
      writeFileSync(history, `${records.join('\n')}\n`);
      await sunwell.importFile(history);
    }
    await sunwell.readHabits();
    const { habits, problem } = await sunwell.habits();
    if (problem) throw new Error(problem.message);
    return habits;
  } finally {
    await sunwell.dispose();
  }
}

function hits({ quotes }: HabitRow, { lines }: Person['habits'][number]): number {
  return quotes.filter(({ time }) => lines.includes((Date.parse(time) - START_MS) / STEP_MS)).length;
}

/** The labelled habit that at least two of a proposal's quotes, and at least half of them, are from. */
function labelOf(proposal: HabitRow, { habits }: Person): Person['habits'][number] | undefined {
  return habits
    .filter((habit) => hits(proposal, habit) >= Math.max(2, proposal.quotes.length / 2))
    .sort(
      (a, b) =>
        Number(a.isArguable ?? false) - Number(b.isArguable ?? false) ||
        hits(proposal, b) - hits(proposal, a) ||
        a.lines.length - b.lines.length,
    )[0];
}

async function main(): Promise<void> {
  const folder = options.keep ?? mkdtempSync(join(tmpdir(), 'sunwell-eval-'));
  const sources = readJsonLines(join(__dirname, 'cases/habits.jsonl')).map((line) => sourceSchema.parse(line));
  const sets = new Map<string, { habits: number; found: number; proposals: number; right: number; twice: number }>();
  for (const person of sources.flatMap(peopleOf)) {
    const proposals = await proposalsFor(person, folder);
    const wanted = person.habits.filter(({ lines, isArguable }) => !isArguable && lines.length >= FEWEST_MESSAGES);
    const missed = wanted.filter((habit) => proposals.every((proposal) => hits(proposal, habit) < 2));
    const labels = proposals.map((proposal) => labelOf(proposal, person));
    const right = labels.filter((label) => label && !label.isArguable);
    const sum = sets.get(person.set) ?? { habits: 0, found: 0, proposals: 0, right: 0, twice: 0 };
    sets.set(person.set, {
      habits: sum.habits + wanted.length,
      found: sum.found + wanted.length - missed.length,
      proposals: sum.proposals + labels.filter((label) => !label?.isArguable).length,
      right: sum.right + right.length,
      twice: sum.twice + right.length - new Set(right).size,
    });
    if (!options.show) continue;
    console.error(`${person.name} misses: ${missed.map(({ habit }) => habit).join('; ')}`);
    proposals.forEach(({ text, chats }, at) => console.error(`  ${chats} ${text} => ${labels[at]?.habit ?? 'WRONG'}`));
  }
  if (!options.keep) rmSync(folder, { recursive: true, force: true });
  for (const [set, sum] of sets) {
    const shares = { foundShare: round(sum.found / sum.habits, 2), rightShare: round(sum.right / sum.proposals, 2) };
    console.log(JSON.stringify({ set, ...sum, ...shares }));
  }
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
