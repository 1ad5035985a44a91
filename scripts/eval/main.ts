import { parseArgs } from 'node:util';
import { readJsonLines } from './harness';
import { scoreMessages } from './messages';
import { scoreRecall } from './recall';
import { scoreStories } from './stories';

const USAGE = 'usage: npm run eval -- CASES.jsonl [--misses] [--every N] [--host URL] [--extraction-model NAME]';

export interface Run {
  settings: Record<string, unknown>;
  miss(line: string): void;
}

/** The fields of a file's first line tell what kind of cases it holds. */
async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      misses: { type: 'boolean' },
      every: { type: 'string', default: '1' },
      host: { type: 'string' },
      'extraction-model': { type: 'string' },
    },
  });
  const [file] = positionals;
  if (!file) throw new Error(USAGE);
  const cases = readJsonLines(file).filter((_, index) => index % Number(values.every) === 0);
  const fields = Object.keys(cases[0] ?? {});
  const score = fields.includes('questions') ? scoreRecall : fields.includes('messages') ? scoreStories : scoreMessages;
  const run: Run = {
    settings: { host: values.host, extractionModel: values['extraction-model'], 'identity.digest.enabled': false },
    miss: (line) => values.misses && console.error(line),
  };
  console.log(JSON.stringify(await score(cases, run)));
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
