import type { Sunwell } from '../app/api';
import type { Progress } from '../protocol/events';
import { forEachMessage, printable, printJson, warn } from './lines';
import type { Options } from './options';

const NEVER = new AbortController().signal;

export async function extract(sunwell: Sunwell, { json }: Options, words: string[]): Promise<void> {
  const onFailure = { mode: 'general', facts: [], observations: [], suggestions: [], goals: [], modelCalls: 0 };
  await forEachMessage(words.join(' '), { json, onFailure }, async (text) => {
    const report = await sunwell.extract(text, NEVER);
    if (json) return printJson(report);
    const lines = [
      ...report.facts.map((fact) => `fact (${fact.scope}): ${fact.text}`),
      ...report.observations.map(({ source, text }) => `${source === 'stated' ? 'wish' : 'inferred'}: ${text}`),
      ...report.goals.map((goal) => `goal: ${goal.text}`),
      ...report.suggestions.map((suggestion) => `suggestion: ${suggestion.text}`),
    ];
    console.log(printable([`mode: ${report.mode}`, ...(lines.length > 0 ? lines : ['nothing to learn'])].join('\n')));
  });
}

export async function recall(
  sunwell: Sunwell,
  { json, limit }: Options & { limit: number },
  words: string[],
): Promise<void> {
  await forEachMessage(words.join(' '), { json, onFailure: { facts: [] } }, async (query) => {
    const facts = await sunwell.recall(query, limit);
    if (json) printJson({ facts });
    else console.log(printable(facts.map(({ text }) => text).join('\n')) || 'Nothing matches.');
  });
}

export async function setUp(
  sunwell: Sunwell,
  { json, encoderFrom }: Options & { encoderFrom?: string },
): Promise<void> {
  if (encoderFrom) await sunwell.useEncoderFrom(encoderFrom);
  let shown = '';
  const models = await sunwell.setUp(({ label, completed, total }: Progress) => {
    const step = process.stderr.isTTY ? 1 : 10;
    const amount =
      total > 0 ? `: ${Math.floor((completed / total) * (100 / step)) * step}% of ${Math.round(total / 1e6)} MB` : '';
    const line = `Downloading ${label}${amount}`;
    if (line !== shown) process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${line}` : `${line}\n`);
    shown = line;
  }, NEVER);
  if (shown && process.stderr.isTTY) process.stderr.write('\n');
  if (json) printJson({ models });
  else console.log(`Ready: the encoder, ${models.join(', ')}.`);
}

/** Says why work is left over, which the next run on this store picks up. */
export async function reportPending(sunwell: Sunwell): Promise<number> {
  const { pending, problems, state } = (await sunwell.sidebar()).health;
  const [cause] = problems;
  if (pending > 0 && state === 'blocked' && cause)
    warn({ ...cause, message: `Learning is pending (${pending}). ${cause.message}` });
  return pending;
}
