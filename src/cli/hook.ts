import { createRequire } from 'node:module';
import type { Command } from 'commander';
import { AGENTS } from '../base/agents';

export function declareHook(program: Command): void {
  program
    .command('hook')
    .description('what an agent runs: reads its event from standard input, and writes what it should know')
    .option('--agent <name>', `give only what this connected agent may have: ${AGENTS.join(', ')}`)
    .option('--no-resident', 'leave no process behind that keeps a large archive in memory')
    .option('--no-sync', 'start no sync after a prompt')
    .allowUnknownOption()
    .allowExcessArguments()
    // The hook's own bundle reads the arguments again, and always ends the process with 0.
    .action(() => void createRequire(__filename)('./hook.js'));
}
