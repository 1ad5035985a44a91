import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Archive } from '../../../src/archive/archive';
import { TIME_SLACK_MS } from '../../../src/archive/log-index';
import { SessionLogs } from '../../../src/archive/session-logs';
import { WordSigns } from '../../../src/archive/word-signs';
import { embedQuery } from '../../../src/facts/query';
import { userFolder } from '../../../src/knowledge/users';
import { Workspaces } from '../../../src/project/workspaces';
import { NEVER, quantile, ROOT, round } from '../../eval/harness';
import { labelledMessages } from './labelled-messages';
import { NOISE_EMBEDDER } from './noise-embedder';

const SEARCHES = 200;
const NOTHING = { quotesIn: () => [], isUndone: () => false, turns: new Set<string>(), memories: [] };

/** The first search of a process reads the index, and is given apart. */
async function main(storage: string): Promise<object> {
  const folder = userFolder(await new Workspaces({ storage }).current(), 'default');
  const archive = new Archive(folder, new SessionLogs(folder));
  const wordSigns = await WordSigns.read(join(ROOT, 'assets/words/signs.bin'));
  const messages = labelledMessages();
  const [searches, prompts, processor]: [number[], number[], number[]] = [[], [], []];
  // Right after a write, each search also lists the logs.
  await setTimeout(TIME_SLACK_MS);
  for (let count = 0; count <= SEARCHES; count++) {
    const query = await embedQuery(messages[(count * 131) % messages.length] ?? '', NOISE_EMBEDDER, NEVER);
    const used = process.cpuUsage();
    const started = performance.now();
    await archive.index.follow();
    const found = await archive.search({ ...query, wordSigns }, 10, NOTHING, new Date());
    const searched = performance.now();
    const { user, system } = process.cpuUsage(used);
    processor.push((user + system) / 1000);
    await archive.bearingOn(query, 3, NOTHING, new Date(), () => NOTHING);
    prompts.push(performance.now() - searched);
    searches.push(searched - started);
    if (count === 0 && found.length === 0) throw new Error('Nothing was found, so no search was timed.');
  }
  const [first = NaN, ...later] = searches;
  const index = join(folder, 'archive');
  return {
    passages: (await archive.index.shards()).reduce((sum, { rows }) => sum + rows, 0),
    indexMb: round(readdirSync(index).reduce((sum, name) => sum + statSync(join(index, name)).size, 0) / 1e6, 1),
    firstSearchMs: round(first, 0),
    searchMedianMs: round(quantile(later, 0.5), 1),
    searchP95Ms: round(quantile(later, 0.95), 1),
    searchProcessorP95Ms: round(quantile(processor.slice(1), 0.95), 1),
    forPromptP95Ms: round(quantile(prompts, 0.95), 1),
  };
}

void main(process.argv[2] ?? '').then((figures) => console.log(JSON.stringify(figures)));
