import type { Sunwell } from '../app/api';
import type { Options } from './options';
import { note, print, printJson } from './output';

export async function offerLink(sunwell: Sunwell): Promise<void> {
  // What keeps the register from being read is reported by the command itself.
  const offer = await sunwell.linkOffer().catch(() => undefined);
  if (offer)
    note(`${offer.message} "sunwell link PATH" joins the two, and "sunwell link --keep-apart" ends this offer.`);
}

export async function keepApart(sunwell: Sunwell, { json }: Options): Promise<void> {
  await sunwell.keepClonesApart();
  const report = 'This clone keeps a memory of its own.';
  if (json) printJson({ report });
  else print(report);
}
