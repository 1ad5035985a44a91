import type { Sunwell } from '../app/api';
import type { Progress } from '../protocol/events';
import { originOf } from '../protocol/passages';
import { forEachMessage } from './lines';
import type { Options } from './options';
import { note, printResult, showStatus } from './output';

export async function extract(sunwell: Sunwell, { json }: Options, words: string[]): Promise<void> {
  const onFailure = { mode: 'general', facts: [], observations: [], suggestions: [], goals: [], modelCalls: 0 };
  await forEachMessage(words.join(' '), { json, onFailure }, async (text, stopSignal) => {
    const report = await sunwell.extract(text, stopSignal());
    const lines = [
      ...report.facts.map((fact) => `fact (${fact.scope}): ${fact.text}`),
      ...report.observations.map(({ source, text }) => `${source === 'stated' ? 'wish' : 'inferred'}: ${text}`),
      ...report.goals.map((goal) => `goal: ${goal.text}`),
      ...report.suggestions.map((suggestion) => `suggestion: ${suggestion.text}`),
    ];
    printResult(
      json,
      report,
      [`mode: ${report.mode}`, ...(lines.length > 0 ? lines : ['nothing to learn'])].join('\n'),
    );
  });
}

export async function recall(
  sunwell: Sunwell,
  { json, limit }: Options & { limit: number },
  words: string[],
): Promise<void> {
  await forEachMessage(words.join(' '), { json, onFailure: { facts: [] } }, async (query) => {
    const facts = await sunwell.recall(query, limit);
    printResult(json, { facts }, facts.map(({ text }) => text).join('\n') || 'Nothing matches.');
  });
}

export async function search(
  sunwell: Sunwell,
  { json, limit }: Options & { limit: number },
  words: string[],
): Promise<void> {
  await indexArchive(sunwell);
  await forEachMessage(words.join(' '), { json, onFailure: { passages: [] } }, async (query) => {
    const passages = await sunwell.search(query, limit);
    const lines = passages.map((passage) => `${passage.text}\n  (${originOf(passage)})`);
    printResult(json, { passages }, lines.join('\n') || 'Nothing matches.');
  });
}

export async function indexArchive(sunwell: Sunwell): Promise<void> {
  showStatus('Indexing the archive');
  await sunwell.indexArchive();
  showStatus('');
}

export async function setUp(sunwell: Sunwell, { json }: Options): Promise<void> {
  let shown = '';
  const models = await sunwell.setUp(({ label, completed, total }: Progress) => {
    const step = process.stderr.isTTY ? 1 : 10;
    const amount =
      total > 0 ? `: ${Math.floor((completed / total) * (100 / step)) * step}% of ${Math.round(total / 1e6)} MB` : '';
    const line = `Downloading ${label}${amount}`;
    if (line !== shown) (process.stderr.isTTY ? showStatus : note)(line);
    shown = line;
  }, new AbortController().signal);
  showStatus('');
  printResult(json, { models }, `Ready: ${models.join(', ')}.`);
}
