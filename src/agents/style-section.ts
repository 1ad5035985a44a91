import type { Mode } from '../base/vocabulary';
import { guideSection } from '../style/guide';
import type { IdentityData } from '../style/identity-store';
import { defineModes } from '../style/modes';
import { resolveStyle } from '../style/style';
import { asLine } from '../transfer/marked-block';

/** The identity for one mode, under its heading. Empty when nothing is known. */
export function styleSection(identity: IdentityData, mode: Mode, now: Date): string {
  return guideSection(resolveStyle(identity, mode, now).guide, asLine);
}

export function modesOf({ own }: IdentityData): Mode[] {
  return defineModes([own]).map(({ name }) => name);
}
