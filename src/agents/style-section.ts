import type { Mode } from '../base/vocabulary';
import type { IdentityData } from '../style/identity-store';
import { defineModes } from '../style/modes';
import { resolveStyle } from '../style/style';
import { asLine, STYLE_HEADING } from './marked-block';

/** The identity for one mode, under its heading. Empty when nothing is known. */
export function styleSection(identity: IdentityData, mode: Mode, now: Date): string {
  const { text, overflow } = resolveStyle(identity, mode, now).guide;
  const body = [asLine(text), ...overflow.map((wish) => `- ${asLine(wish)}`)].filter(Boolean).join('\n');
  return body && `${STYLE_HEADING}\n\n${body}`;
}

export function modesOf({ own }: IdentityData): Mode[] {
  return defineModes([own]).map(({ name }) => name);
}
