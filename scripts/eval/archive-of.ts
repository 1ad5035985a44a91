import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { Ollama } from 'ollama';
import { Archive } from '../../src/archive/archive';
import type { SessionRecord } from '../../src/archive/session';
import { SessionLogs } from '../../src/archive/session-logs';
import type { Approved, Embedder } from '../../src/models/ports';

export const ROOT = join(__dirname, '../..');
export const NEVER = new AbortController().signal;
export const NOTHING = { quotesIn: () => [], isUndone: () => false, turns: new Set<string>(), memories: [] };

export type Chat = { text: string; reply: string }[];

/** Keeps what it embeds in a file, when the process ends. */
export function cachedEmbedder(path: string, host?: string): Approved<Embedder> {
  const cache = existsSync(path)
    ? (deserialize(readFileSync(path)) as Map<string, number[]>)
    : new Map<string, number[]>();
  process.on('exit', () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, serialize(cache));
  });
  async function embed(texts: readonly string[]): Promise<number[][]> {
    const input = texts.filter((text) => !cache.has(text));
    const answer = input.length > 0 && (await new Ollama({ host }).embed({ model: 'all-minilm', input }));
    input.forEach((text, index) => cache.set(text, (answer && answer.embeddings[index]) || []));
    return texts.map((text) => cache.get(text) ?? []);
  }
  return { name: 'all-minilm', embed } as unknown as Approved<Embedder>;
}

/** Indexes chats with nothing learned from them. A turn's id is its chat's name, a hyphen and its position. */
export async function withArchiveOf(
  chats: readonly { name: string; chat: Chat; atMs: number }[],
  embedder: Approved<Embedder> | undefined,
  work: (archive: Archive) => Promise<void>,
): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'sunwell-eval-'));
  const logs = new SessionLogs(folder);
  const archive = new Archive(folder, logs);
  try {
    for (const { name, chat, atMs } of chats) await logs.append(name, ...recordsOf(name, chat, atMs));
    await archive.index.follow();
    if (embedder) await archive.index.embed(embedder, NEVER);
    await work(archive);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function linesOf(path: string): string[] {
  return readFileSync(path, 'utf8').split('\n').filter(Boolean);
}

/** The tagger's training data, less its labels. A line opens with the end of the reply before it. */
export function realMessagesOf(source: string): Chat {
  const said = linesOf(join(ROOT, `training/data/real/${source}.txt`)).map((line) =>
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
