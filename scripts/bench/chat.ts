import type { ChatMessage } from '../../src/base/chat';
import { parseHost } from '../../src/models/host';
import { OllamaServer } from '../../src/models/ollama-server';
import type { LayerName } from '../../src/protocol/evidence';
import { NEVER, quantile, round, say, withFreshSunwell } from '../eval/harness';
import { importInventedFacts } from './invented-facts';
import type { BenchOptions } from './options';
import { type TimedTurn, Traffic } from './traffic';

const LONGEST_REPLY = 150;

/** Told in an earlier chat, so that the system message has every standing layer and a reminder rides in each message. */
const BACKGROUND = [
  '/remember My name is Ines',
  '/remember Never use default exports',
  '/remember Keep your answers short',
  '/goal Get the date picker ready for release next: add keyboard support',
];

/** Model-written. It has questions that recall and that do not, two facts to learn, and a review between general turns. */
const CONVERSATION = [
  'What is a closure in JavaScript, and when would I actually want one?',
  'How do I undo my last commit without losing the changes in it?',
  'Does Priya still use Redis for invoices?',
  'My editor is Helix. How do I centre a div both ways with flexbox?',
  'What is the difference between a process and a thread?',
  'Is this function safe to merge, or do you see any problems with it?\n```js\nconst last = (xs) => xs[xs.length];\n```',
  'Anything else wrong with it?',
  'Different topic: how does a hash map deal with two keys that collide?',
  'What does the gateway use Kafka for?',
  'When is recursion a better choice than a plain loop?',
  'How can I read a large file line by line in Python without loading all of it?',
  'Give me some ideas for making a slow sign-up form feel faster.',
  'Unrelated, but what causes a deadlock and how do I avoid one?',
  'I live in Porto, by the way. How should I show dates to people in other time zones?',
  'Who maintains Terraform for invoices?',
  'What is the difference between merge and rebase?',
  'Why does 0.1 plus 0.2 not come out as 0.3 in most languages?',
  'What is the event loop, in terms that I could repeat to a new colleague?',
  'Is Bartek still learning Rust for invoices?',
  'How do I stop a regular expression from matching too much text?',
];

/** Times one chat through Sunwell, then the same chat with no system message, then with one that is rebuilt each turn. */
export async function benchChat(options: BenchOptions): Promise<object> {
  const { turns, modelCalls } = await converse(options);
  const server = new OllamaServer(parseHost(options.host ?? ''));
  const last = turns.length - 1;
  const window = turns[0]?.evidence.trace.window ?? NaN;
  const send = (messages: ChatMessage[]): Promise<Sent> => sendRaw(server, options.model, window, messages);
  const plainChat = (turn: number): ChatMessage[] =>
    turns
      .slice(0, turn + 1)
      .flatMap(({ reply }, index): ChatMessage[] => [
        { role: 'user', content: CONVERSATION[index] ?? '' },
        ...(index < turn ? [{ role: 'assistant', content: reply } as const] : []),
      ]);

  const plainMs: number[] = [];
  for (const turn of turns.keys()) {
    // Leaves the cache as writing the last reply would have.
    if (turn > 0) await send(plainChat(turn).slice(0, -1));
    plainMs.push((await send(plainChat(turn))).firstTokenMs);
  }
  const recallTokens: number[] = [];
  for (const { evidence } of turns.filter(recalls)) {
    const block = /<memory>[^]*<\/memory>\n\n/.exec(evidence.messages.at(-1)?.content ?? '')?.[0] ?? '';
    const tokensOf = async (content: string): Promise<number> => (await send([{ role: 'user', content }])).tokens;
    recallTokens.push((await tokensOf(`${block}?`)) - (await tokensOf('?')));
  }
  const rebuilt = (turn: number): ChatMessage => {
    const { messages } = (turns[turn] as TimedTurn).evidence;
    const riding = messages.at(-1)?.content.replace(CONVERSATION[turn] ?? '', '');
    return { role: 'system', content: `${messages[0]?.content}\n\n${riding}` };
  };
  // The cache is of use only as far as the last turn's system message agrees, so the rest of that turn is not replayed.
  await send([rebuilt(last - 1), ...plainChat(0)]);
  const rebuiltMs = (await send([rebuilt(last), ...plainChat(last)])).firstTokenMs;

  turns.forEach((turn, index) => {
    const { mode, ownMs, firstTokenMs, readingMs, evidence } = turn;
    const times = [ownMs, readingMs, firstTokenMs, plainMs[index] ?? NaN].map(Math.round);
    options.detail({ turn: index + 1, mode, recalls: recalls(turn), tokens: evidence.trace.total, times });
  });
  const quiet = [...turns.entries()].filter(([, turn]) => !recalls(turn));
  const sunwell = median(quiet.map(([, { firstTokenMs }]) => firstTokenMs));
  const plain = median(quiet.map(([index]) => plainMs[index] ?? NaN));
  const lastMs = turns[last]?.firstTokenMs ?? NaN;
  const ownMs = turns.map((turn) => turn.ownMs);
  return {
    turns: turns.length,
    turnsThatRecall: turns.length - quiet.length,
    modeSwitches: turns.filter(({ mode }, index) => mode !== (turns[index - 1]?.mode ?? 'general')).length,
    modelCalls,
    ownWorkMs: { median: round(median(ownMs), 0), p95: round(quantile(ownMs, 0.95), 0) },
    firstTokenMs: { sunwell: round(sunwell, 0), noSystemMessage: round(plain, 0), ratio: round(sunwell / plain, 2) },
    lastTurnMs: { sunwell: round(lastMs, 0), rebuilt: round(rebuiltMs, 0), ratio: round(rebuiltMs / lastMs, 1) },
    recallTokens: { median: median(recallTokens), most: Math.max(...recallTokens) },
    identityShareOfWindow: round(
      Math.max(...turns.map((turn) => tokensIn(turn, 'Identity', 'Style reminder'))) / window,
    ),
  };
}

async function converse(options: BenchOptions): Promise<{ turns: TimedTurn[]; modelCalls: number }> {
  const { host, model, extractionModel = model, facts = 1000 } = options;
  const traffic = new Traffic(LONGEST_REPLY);
  try {
    return await withFreshSunwell(
      { host, model, extractionModel },
      async (sunwell, folder) => {
        await importInventedFacts(sunwell, folder, facts);
        for (const text of BACKGROUND) await say(sunwell, sunwell.newSession(), text);
        const session = sunwell.newSession();
        const turns: TimedTurn[] = [];
        for (const text of CONVERSATION) {
          // Joins the learning and the warming that follow each turn anyway.
          await sunwell.preload({ session });
          turns.push(await traffic.timeTurn(sunwell, session, text));
        }
        return { turns, modelCalls: traffic.requests.filter(({ kind }) => kind === 'question').length };
      },
      { waitsForLearning: false },
    );
  } finally {
    traffic.restore();
  }
}

interface Sent {
  firstTokenMs: number;
  tokens: number;
}

async function sendRaw(server: OllamaServer, model: string, window: number, messages: ChatMessage[]): Promise<Sent> {
  const started = performance.now();
  const sent = { firstTokenMs: 0, tokens: NaN };
  for await (const response of server.chat({ model, messages, options: { num_ctx: window, num_predict: 1 } }, NEVER)) {
    sent.firstTokenMs ||= performance.now() - started;
    sent.tokens = response.prompt_eval_count;
  }
  return sent;
}

function tokensIn({ evidence }: TimedTurn, ...names: LayerName[]): number {
  return evidence.trace.layers.reduce((sum, { name, tokens }) => sum + (names.includes(name) ? tokens : 0), 0);
}

function recalls(turn: TimedTurn): boolean {
  return tokensIn(turn, 'Memories') > 0;
}

function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}
