import { asData } from '../base/chat';
import { oneLine } from '../base/text';

export const STYLE_HEADING = '## User Interaction Style';

/** The markers end and start a line, so that code or prose that only names them is left alone. */
const BLOCK =
  /<!-- *sunwell *: *begin *-->[ \t]*\r?\n(?:(?!<!-- *sunwell *:)[^])*?^[ \t]*<!-- *sunwell *: *end *-->/gim;
const STYLE_SECTION = /^[ \t]*## User Interaction Style[ \t]*\r?\n[^]*?(?=^[ \t]*(?:#{1,2} |<!-- *sunwell *: *end))/gim;

/** A tool's result is marked like the block of an instructions file, and so is found wherever a client puts it. */
export function marked(text: string): string {
  return `<!-- sunwell:begin -->\n${text}\n<!-- sunwell:end -->`;
}

/** Learned text as one line that can be neither a marker nor a heading. */
export function asLine(text: string): string {
  return asData(oneLine(text)).replaceAll('<!--', '<\u200b!--').replace(/^#/, '\u200b#');
}

/** Takes the guide out of each block, and leaves its facts. */
export function withoutStyle(text: string): string {
  return text.replace(BLOCK, (block) => block.replace(STYLE_SECTION, '(The style is in the system message.)\n'));
}

export function withoutBlocks(text: string, replacement: string): string {
  return text.replace(BLOCK, () => replacement);
}
