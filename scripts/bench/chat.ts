import type { ChatMessage } from '../../src/base/chat';
import { parseHost } from '../../src/models/host';
import { OllamaServer } from '../../src/models/ollama-server';
import type { LayerName } from '../../src/protocol/evidence';
import { NEVER, quantile, round, withFreshSunwell } from '../eval/harness';
import { CONVERSATION, teachBackground } from './conversation';
import type { BenchOptions } from './options';
import { type TimedTurn, Traffic } from './traffic';

const LONGEST_REPLY = 150;

/**
 * Times one chat through Sunwell, with pauses and without. Then the same chat with no system message, and with one that
 * is rebuilt each turn.
 */
export async function benchChat(options: BenchOptions): Promise<object> {
  const { turns, modelCalls } = await converse(options, { hasPauses: true });
  const { turns: hurried } = await converse(options, { hasPauses: false });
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

  [...turns, ...hurried].forEach((turn, count) => {
    const index = count % turns.length;
    const { mode, ownMs, firstTokenMs, readingMs, evidence } = turn;
    const times = [ownMs, readingMs, firstTokenMs, plainMs[index] ?? NaN].map(Math.round);
    options.detail({ turn: index + 1, mode, recalls: recalls(turn), tokens: evidence.trace.total, times });
  });
  const firstTokenMs = (chat: readonly TimedTurn[]): object => {
    const quiet = [...chat.entries()].filter(([, turn]) => !recalls(turn));
    const sunwell = median(quiet.map(([, turn]) => turn.firstTokenMs));
    const plain = median(quiet.map(([index]) => plainMs[index] ?? NaN));
    return {
      turns: quiet.length,
      sunwell: round(sunwell, 0),
      noSystemMessage: round(plain, 0),
      ratio: round(sunwell / plain, 2),
    };
  };
  const lastMs = turns[last]?.firstTokenMs ?? NaN;
  return {
    turns: turns.length,
    modeSwitches: turns.filter(({ mode }, index) => mode !== (turns[index - 1]?.mode ?? 'general')).length,
    modelCalls,
    firstTokenMs: firstTokenMs(turns),
    withoutPausesMs: firstTokenMs(hurried),
    lastTurnMs: { sunwell: round(lastMs, 0), rebuilt: round(rebuiltMs, 0), ratio: round(rebuiltMs / lastMs, 1) },
    recallTokens: { median: median(recallTokens), most: Math.max(...recallTokens) },
    identityShareOfWindow: round(
      Math.max(...turns.map((turn) => tokensIn(turn, 'Identity', 'Style reminder'))) / window,
    ),
  };
}

async function converse(
  options: BenchOptions,
  { hasPauses }: { hasPauses: boolean },
): Promise<{ turns: TimedTurn[]; modelCalls: number }> {
  const { host, model, extractionModel = model } = options;
  const traffic = new Traffic(LONGEST_REPLY);
  try {
    return await withFreshSunwell(
      { host, model, extractionModel },
      async (sunwell, folder) => {
        await teachBackground(sunwell, folder, options.facts);
        const session = sunwell.newSession();
        const turns: TimedTurn[] = [];
        for (const text of CONVERSATION) {
          // Joins the learning and the warming that follow each turn anyway.
          if (hasPauses || turns.length === 0) await sunwell.preload({ session });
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
  return tokensIn(turn, 'Memories', 'Passages') > 0;
}

function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}
