import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { openSunwell, round } from '../eval/harness';
import { QUESTIONS } from '../eval/questions';

const FILE_BYTES = 100 * 2 ** 20;
const TURNS_PER_CHAT = 8;

/** Reads and queues a generated conversations.json, with an interruption half-way. Learning from it is not timed. */
export async function benchImport(): Promise<object> {
  const folder = mkdtempSync(join(tmpdir(), 'sunwell-bench-'));
  const path = join(folder, 'conversations.json');
  const [first, second] = [openSunwell(join(folder, 'store'), {}), openSunwell(join(folder, 'store'), {})];
  try {
    const chats = writeHistory(path);
    const startMb = process.memoryUsage.rss() / 2 ** 20;
    const stalls = monitorEventLoopDelay({ resolution: 5 });
    stalls.enable();
    const started = performance.now();
    const preview = await first.previewImport(path);
    const previewed = performance.now();
    const stopping = new AbortController();
    const onProgress = (done: number, total: number): void => void (done >= total / 2 && stopping.abort());
    await preview.accept({ onProgress, signal: stopping.signal }).catch((error: unknown) => {
      if (!stopping.signal.aborted) throw error;
    });
    const interrupted = performance.now();
    const rest = await second.previewImport(path);
    const resumed = performance.now();
    await rest.accept();
    const queueMs = interrupted - previewed + performance.now() - resumed;
    stalls.disable();
    return {
      megabytes: FILE_BYTES / 2 ** 20,
      chats,
      messages: chats * TURNS_PER_CHAT,
      previewSeconds: round((previewed - started) / 1000, 1),
      queueSeconds: round(queueMs / 1000, 1),
      longestStallMs: round(stalls.max / 1e6, 0),
      stallP99Ms: round(stalls.percentile(99) / 1e6, 0),
      startMemoryMb: round(startMb, 0),
      peakMemoryMb: round(process.resourceUsage().maxRSS / 1024, 0),
      queued: await second.discardImports(),
    };
  } finally {
    await Promise.all([first.dispose(), second.dispose()]);
    rmSync(folder, { recursive: true, force: true });
  }
}

function writeHistory(path: string): number {
  let chats = 0;
  for (let bytes = 0; bytes < FILE_BYTES; chats++) {
    const text = (chats === 0 ? '[' : ',') + JSON.stringify(chatGptChat(chats));
    appendFileSync(path, text);
    bytes += Buffer.byteLength(text);
  }
  appendFileSync(path, ']');
  return chats;
}

/** One message in four has pasted code, and one chat in twenty a password. */
function chatGptChat(number: number): object {
  const code = `\n\`\`\`ts\n${'const total = items.reduce((sum, item) => sum + item.price, 0);\n'.repeat(25)}\`\`\``;
  const answer = 'That depends on how the values are used, so measure it before you change anything.\n'.repeat(28);
  const nodes = Array.from({ length: 2 * TURNS_PER_CHAT }, (_, index) => {
    const id = `${number}-${index}`;
    const secret = index === 2 && number % 20 === 0 ? ' My password is hunter22.' : '';
    const question = `${QUESTIONS[(number + index) % QUESTIONS.length]}${secret}${index % 8 === 0 ? code : ''}`;
    const message = {
      id,
      author: { role: index % 2 ? 'assistant' : 'user', name: null, metadata: {} },
      create_time: 1_750_000_000 - number * 10_000 + index,
      content: { content_type: 'text', parts: [index % 2 ? answer : question] },
      status: 'finished_successfully',
      metadata: {},
    };
    return [id, { id, message, parent: index ? `${number}-${index - 1}` : null, children: [] }] as const;
  });
  return { title: `Chat ${number}`, current_node: nodes.at(-1)?.[0], mapping: Object.fromEntries(nodes) };
}
