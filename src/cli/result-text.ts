import { diffLines } from 'diff';
import type { CommandResult } from '../protocol/events';

export function resultAsText({ lines, receipts = [], choices = [], ask, diff, document }: CommandResult): string {
  return [
    ...lines.map(
      ({ style, text, detail }) =>
        `${{ heading: '\n', text: '', item: '- ' }[style]}${text}${detail ? ` (${detail})` : ''}`,
    ),
    ...receipts.map(({ summary }) => summary),
    ...(diff ? diffLines(diff.before, diff.after) : []).map(({ added, removed, value }) =>
      value.trimEnd().replace(/^/gm, added ? '+ ' : removed ? '- ' : '  '),
    ),
    ...choices.map(({ label, command }) => `  ${command}   ${label}`),
    ...(ask ? [`${ask.prompt}\n  ${ask.command} …`] : []),
    ...(document ? [document.isForReading ? `\n${document.text}` : document.text] : []),
  ]
    .join('\n')
    .trim();
}
