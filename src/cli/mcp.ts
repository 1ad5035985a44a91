import { type Command, Option } from 'commander';
import { type Agent, AGENTS } from '../base/agents';
import { WORKSPACE_VARIABLE } from '../base/assistants';
import { attempt } from './lines';
import { openSunwell, type Options } from './options';

export function declareMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve the brief, recall and search to another assistant, over standard input and output')
    .addOption(new Option('--agent <name>', 'give only what this connected agent may have').choices(AGENTS))
    .action(async function () {
      const options = this.optsWithGlobals<Options & { agent?: Agent }>();
      await attempt({ json: false }, async () => {
        // The SDK is a bundle of its own, which the other commands never load.
        const { serve } = await import('./mcp-server');
        await serve({
          agent: options.agent,
          followsRoots: !options.workspace && !process.env[WORKSPACE_VARIABLE],
          open: (roots) => openSunwell(options, roots),
        });
      });
    });
}
