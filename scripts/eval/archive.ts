// Scores the archive alone, with no learning: its passages for prompts on cases/workdays.jsonl, and its search on
// cases/past-chats.jsonl. Embeddings are kept in .cache, so a second run needs no Ollama. The tagger must be built.
// Usage: npx tsx scripts/eval/archive.ts [prompts] [search] [--host URL] [--misses] [--history-age DAYS]
//   [--keywords-only] [--no-tagger]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { WordSigns } from '../../src/archive/word-signs';
import { DAY } from '../../src/base/time';
import { embedQuery } from '../../src/facts/query';
import { createTagger } from '../../src/models/tagger/worker-tagger';
import { asQuotation } from '../../src/protocol/passages';
import { cachedEmbedder, linesOf, NEVER, NOTHING, realMessagesOf, ROOT, withArchiveOf } from './archive-of';

const HISTORIES = ['r1', 'r2', 'r3', 'r4', 'r5'];
const HISTORY_MESSAGES = 200;
/** The small sources share an archive, so that each has 600 to 800 messages. */
const SEARCHED = [['r1'], ['r2'], ['r3', 'r4', 'r5', 'r7', 'r8', 'r9', 'r10']];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    host: { type: 'string' },
    misses: { type: 'boolean' },
    'history-age': { type: 'string', default: '0' },
    'keywords-only': { type: 'boolean' },
    'no-tagger': { type: 'boolean' },
    cache: { type: 'string', default: join(ROOT, '.cache/embeddings.bin') },
  },
});

const workdaySchema = z.object({
  chats: z.array(z.array(z.object({ text: z.string(), reply: z.string() }))),
  later: z.array(
    z.object({
      kind: z.string(),
      text: z.string(),
      needs: z.array(z.array(z.string())),
      never: z.array(z.string()).optional(),
    }),
  ),
});
/** The messages that answer it are at these lines of training/data/real/SOURCE.txt. */
const questionSchema = z.object({ text: z.string(), source: z.string(), lines: z.array(z.int()) });

const now = new Date();
const embedder = options['keywords-only'] ? undefined : cachedEmbedder(options.cache, options.host);
const tagger = options['no-tagger']
  ? undefined
  : createTagger({ workerPath: join(ROOT, 'dist/tagger-worker.js'), weightsFolder: join(ROOT, 'assets/tagger') });
const hits = new Map<string, boolean[]>();

function count(name: string, isHit: boolean, detail?: string): void {
  hits.set(name, [...(hits.get(name) ?? []), isHit]);
  if (!isHit && detail && options.misses) console.error(`${name}: ${detail}\n`);
}

function casesIn(name: string): unknown[] {
  return linesOf(join(ROOT, 'scripts/eval/cases', name)).map((line) => JSON.parse(line) as unknown);
}

async function scorePrompts(): Promise<void> {
  for (const [number, { chats, later }] of z.array(workdaySchema).parse(casesIn('workdays.jsonl')).entries()) {
    const history = {
      name: 'history',
      chat: realMessagesOf(HISTORIES[number % HISTORIES.length] ?? '').slice(0, HISTORY_MESSAGES),
      // In the middle of the workdays unless it is given an age, so that being recent gives nothing away.
      atMs: now.getTime() - 8500 - Number(options['history-age']) * DAY,
    };
    const own = chats.map((chat, at) => ({ name: `chat-${at}`, chat, atMs: now.getTime() - 10_000 + at * 1000 }));
    await withArchiveOf([history, ...own], embedder, async (archive) => {
      const promptFor = async (text: string): Promise<string> =>
        (await archive.bearingOn(await embedQuery(text, embedder, NEVER), 3, NOTHING, now, () => NOTHING, tagger))
          .map(asQuotation)
          .join('\n')
          .toLowerCase();
      for (const { kind, text, needs, never } of later) {
        const prompt = await promptFor(text);
        const isThere = needs.some((words) => words.every((word) => prompt.includes(word)));
        count('inPrompt', isThere, `${text} (${needs.join(' or ')})\n${prompt}`);
        count(`inPrompt ${kind}`, isThere);
        if (never) count('outdatedLeftOut', !never.some((word) => prompt.includes(word)), `${text}\n${prompt}`);
      }
      for (const text of linesOf(join(ROOT, 'scripts/eval/cases/unrelated.txt'))) {
        const prompt = await promptFor(text);
        count('quiet', prompt === '', `${text}\n${prompt}`);
      }
    });
  }
}

async function scoreSearch(): Promise<void> {
  const wordSigns = await WordSigns.read(join(ROOT, 'assets/words/signs.bin'));
  const questions = z.array(questionSchema).parse(casesIn('past-chats.jsonl'));
  for (const sources of SEARCHED) {
    const chats = sources.map((name) => ({ name, chat: realMessagesOf(name), atMs: now.getTime() - DAY }));
    await withArchiveOf(chats, embedder, async (archive) => {
      for (const { text, source, lines } of questions.filter(({ source }) => sources.includes(source))) {
        const query = await embedQuery(text, embedder, NEVER);
        const found = await archive.search({ ...query, wordSigns }, 5, NOTHING, now);
        const place = found.findIndex(({ turn }) => lines.some((line) => turn === `${source}-${line - 1}`));
        count('foundFirst', place === 0);
        count('foundInFive', place >= 0, [text, ...found.map(asQuotation)].join('\n'));
      }
    });
  }
}

async function main(): Promise<void> {
  if (positionals.length === 0 || positionals.includes('prompts')) await scorePrompts();
  if (positionals.length === 0 || positionals.includes('search')) await scoreSearch();
  const shares = [...hits].map(([name, all]) => [name, Number((all.filter(Boolean).length / all.length).toFixed(3))]);
  console.log(JSON.stringify(Object.fromEntries(shares)));
}

void main().finally(() => tagger?.dispose());
