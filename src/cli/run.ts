import { type Command, InvalidArgumentError } from 'commander';
import type { Sunwell } from '../app/api';
import { problemOf } from '../base/problem';
import { openSunwell, type Options } from './options';
import { note, reportFailure } from './output';

/** Gives a command its Sunwell, and turns what it throws into one line and a failing exit code. */
export function run<Own>(
  work: (sunwell: Sunwell, options: Options & Own, argument: string[]) => Promise<void>,
): (this: Command) => Promise<void> {
  return async function () {
    let sunwell: Sunwell | undefined;
    try {
      const options = this.optsWithGlobals<Options & Own>();
      sunwell = await openSunwell(options);
      if (!['link', 'setup'].includes(this.name())) await offerLink(sunwell);
      await work(sunwell, options, this.args);
    } catch (error) {
      reportFailure(problemOf(error));
    } finally {
      await sunwell?.dispose();
    }
  };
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
