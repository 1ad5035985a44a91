import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Sunwell } from '../app/api';
import type { Scope } from '../base/vocabulary';
import { attempt } from './lines';
import { openSunwell, type Options } from './options';
import { note } from './output';

/** Gives a command its Sunwell, and turns what it throws into one line and a failing exit code. */
export function run<Own>(
  work: (sunwell: Sunwell, options: Options & Own, argument: string[]) => Promise<void>,
): (this: Command) => Promise<void> {
  return async function () {
    const options = this.optsWithGlobals<Options & Own>();
    await attempt({ json: options.json && !speaksAProtocol(this) }, async () => {
      const sunwell = await openSunwell(options);
      try {
        if (!['link', 'setup'].includes(this.name())) await offerLink(sunwell);
        await work(sunwell, options, this.args);
      } finally {
        await sunwell.dispose();
      }
    });
  };
}

/** Whether its output is another program's to read, which must get no line of ours. */
export function speaksAProtocol(command: Command): boolean {
  return ['mcp', 'hook'].includes(command.name());
}

export function scopeOption(description: string): Option {
  return new Option('--scope <scope>', `${description}: project or global`).argParser((text): Scope => {
    if (/^(?:project|workspace)$/i.test(text)) return 'workspace';
    if (/^(?:global|everywhere)$/i.test(text)) return 'global';
    throw new InvalidArgumentError('Give project or global.');
  });
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

async function offerLink(sunwell: Sunwell): Promise<void> {
  // What keeps the register from being read is reported by the command itself.
  const offer = await sunwell.linkOffer().catch(() => undefined);
  if (offer)
    note(`${offer.message} "sunwell link PATH" joins the two, and "sunwell link --keep-apart" ends this offer.`);
}
