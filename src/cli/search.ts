import type { Command } from 'commander';
import type { Sunwell } from '../app/api';
import { originOf } from '../protocol/passages';
import { forEachMessage } from './lines';
import type { Options } from './options';
import { printResult, showStatus } from './output';
import { positiveInteger, run } from './run';

export function declareSearch(program: Command): void {
  program
    .command('recall [query...]')
    .description('search the facts in force')
    .option('--limit <n>', 'how many to give', positiveInteger, 10)
    .action(run(recall));
  program
    .command('search [query...]')
    .description("search what you said in this project's chats")
    .option('--limit <n>', 'how many passages to give', positiveInteger, 10)
    .action(run(search));
}

async function recall(sunwell: Sunwell, { json, limit }: Options & { limit: number }, words: string[]): Promise<void> {
  await forEachMessage(words.join(' '), { json, onFailure: { facts: [] } }, async (query) => {
    const facts = await sunwell.recall(query, limit);
    printResult(json, { facts }, facts.map(({ text }) => text).join('\n') || 'Nothing matches.');
  });
}

async function search(sunwell: Sunwell, { json, limit }: Options & { limit: number }, words: string[]): Promise<void> {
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
