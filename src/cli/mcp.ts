import type { Command } from 'commander';
import { run } from './run';

export function declareMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve the identity, recall and search to another assistant, over standard input and output')
    // The SDK is a bundle of its own, which the other commands never load.
    .action(run(async (sunwell) => (await import('./mcp-server')).serve(sunwell)));
}
