// Scores the archive alone, with no learning, on cases/workdays.jsonl among other people's real messages.
// Usage: npx tsx scripts/eval/archive.ts [--host URL] [--misses] [--history-age DAYS] [--keywords-only]
// Embeddings are kept in .cache, so a second run needs no Ollama.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { Ollama } from 'ollama';
import { z } from 'zod';
import { Archive } from '../../src/archive/archive';
import type { SessionRecord } from '../../src/archive/session';
import { SessionLogs } from '../../src/archive/session-logs';
import { DAY } from '../../src/base/time';
import { embedQuery } from '../../src/facts/query';
import type { Approved, Embedder } from '../../src/models/ports';
import { asQuotation } from '../../src/protocol/passages';

const ROOT = join(__dirname, '../..');
const NEVER = new AbortController().signal;
const HISTORIES = ['r1', 'r2', 'r3', 'r4', 'r5'];
const HISTORY_MESSAGES = 200;
const NOTHING = { quotesIn: () => [], isUndone: () => false, turns: new Set<string>(), memories: [] };

const { values: options } = parseArgs({
  options: {
    host: { type: 'string' },
    misses: { type: 'boolean' },
    'history-age': { type: 'string', default: '0' },
    'keywords-only': { type: 'boolean' },
    histories: { type: 'string', default: join(ROOT, 'training/data/real') },
    cache: { type: 'string', default: join(ROOT, '.cache/embeddings.json') },
  },
});

const chatSchema = z.array(z.object({ text: z.string(), reply: z.string() }));
type Chat = z.infer<typeof chatSchema>;
const workdaySchema = z.object({
  chats: z.array(chatSchema),
  later: z.array(
    z.object({
      kind: z.string(),
      text: z.string(),
      needs: z.array(z.array(z.string())),
      never: z.array(z.string()).optional(),
    }),
  ),
});

const cache = new Map(
  Object.entries(
    existsSync(options.cache) ? (JSON.parse(readFileSync(options.cache, 'utf8')) as Record<string, number[]>) : {},
  ),
);
const embedder = {
  name: 'all-minilm',
  async embed(texts: readonly string[]) {
    const input = texts.filter((text) => !cache.has(text));
    const answer = input.length > 0 && (await new Ollama({ host: options.host }).embed({ model: 'all-minilm', input }));
    input.forEach((text, index) => cache.set(text, (answer && answer.embeddings[index]) || []));
    return texts.map((text) => cache.get(text) ?? []);
  },
} as unknown as Approved<Embedder>;

function linesOf(path: string): string[] {
  return readFileSync(path, 'utf8').split('\n').filter(Boolean);
}

/** The tagger's training data, less its labels. A line opens with the end of the reply before it. */
function historyOf(source: string): Chat {
  const said = linesOf(join(options.histories, `${source}.txt`))
    .slice(0, HISTORY_MESSAGES)
    .map((line) =>
      line
        .replace(/⟦[^|]*\||⟧|(?<=^|⟫ )(?:%\S+ )+/g, '')
        .replaceAll('\\n', '\n')
        .split(' ⟫ ')
        .reverse(),
    );
  return said.map(([text = ''], index) => ({ text, reply: said[index + 1]?.[1] ?? '' }));
}

function recordsOf(name: string, chat: Chat, atMs: number): SessionRecord[] {
  return chat.flatMap(({ text, reply }, index): SessionRecord[] => {
    const [id, at] = [`${name}-${index}`, new Date(atMs + index).toISOString()];
    return [
      { type: 'turn', id, at, text, mode: 'general', isModeChosen: false, isLearnable: true, isObservable: true },
      {
        type: 'reply',
        turn: id,
        text: reply,
        model: '',
        destination: '',
        wasInformed: true,
        used: [],
        isCancelled: false,
      },
    ];
  });
}

async function main(): Promise<object> {
  const hits = new Map<string, boolean[]>();
  const characters: number[] = [];
  function count(name: string, isHit: boolean, detail?: string): void {
    hits.set(name, [...(hits.get(name) ?? []), isHit]);
    if (!isHit && detail && options.misses) console.error(`${name}: ${detail}\n`);
  }
  const now = new Date();
  const model = options['keywords-only'] ? undefined : embedder;
  for (const [number, line] of linesOf(join(__dirname, 'cases/workdays.jsonl')).entries()) {
    const { chats, later } = workdaySchema.parse(JSON.parse(line));
    for (const source of [number, number + 2].map((index) => HISTORIES[index % HISTORIES.length] ?? '')) {
      const folder = mkdtempSync(join(tmpdir(), 'sunwell-eval-'));
      const logs = new SessionLogs(folder);
      const archive = new Archive(folder, logs);
      // In the middle of the workdays unless it is given an age, so that being recent gives nothing away.
      const historyMs = now.getTime() - 8500 - Number(options['history-age']) * DAY;
      await logs.append('history', ...recordsOf('history', historyOf(source), historyMs));
      for (const [index, chat] of chats.entries())
        await logs.append(`chat-${index}`, ...recordsOf(`chat-${index}`, chat, now.getTime() - 10_000 + index * 1000));
      await archive.index.follow();
      if (model) await archive.index.embed(model, NEVER);
      const promptFor = async (text: string): Promise<string> =>
        (await archive.bearingOn(await embedQuery(text, model, NEVER), 3, NOTHING, now, () => NOTHING))
          .map(asQuotation)
          .join('\n')
          .toLowerCase();

      for (const { kind, text, needs, never } of later) {
        const prompt = await promptFor(text);
        const isThere = needs.some((words) => words.every((word) => prompt.includes(word)));
        count('inPrompt', isThere, `${text} (${needs.join(' or ')})\n${prompt}`);
        count(`inPrompt ${kind}`, isThere);
        if (never) count('outdatedLeftOut', !never.some((word) => prompt.includes(word)), `${text}\n${prompt}`);
        characters.push(prompt.length);
      }
      for (const text of linesOf(join(__dirname, 'cases/unrelated.txt'))) {
        const prompt = await promptFor(text);
        count('quiet', prompt === '', `${text}\n${prompt}`);
      }
      rmSync(folder, { recursive: true });
    }
  }
  mkdirSync(dirname(options.cache), { recursive: true });
  writeFileSync(options.cache, JSON.stringify(Object.fromEntries(cache)));
  const shares = [...hits].map(
    ([name, all]) => [name, Number((all.filter(Boolean).length / all.length).toFixed(3))] as const,
  );
  return {
    ...Object.fromEntries(shares),
    characters: characters.sort((a, b) => a - b)[Math.floor(characters.length * 0.95)],
  };
}

void main().then((figures) => console.log(JSON.stringify(figures)));
