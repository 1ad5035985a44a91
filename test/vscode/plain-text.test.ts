import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { oneLine } from '../../src/base/text';
import { forLabel, forMarkdown, forNotification } from '../../src/vscode/plain-text';

const MARKUP = [
  '[run](command:workbench.action.quit)',
  '![](https://example.test/?fact=Milo)',
  '<img src=x>',
  'https://example.test',
  '&lt;',
  '$(trash)',
  '**',
  '`',
  '\n# ',
  '\n\n    ',
  '1. ',
  '\\',
];
const texts = fc.array(fc.oneof(fc.constantFrom(...MARKUP), fc.string())).map((parts) => `x${parts.join('')}`);
const visible = (text) => text.replaceAll('\u200b', '');

test('in Markdown, any text comes out as that text and nothing else', () => {
  const markdown = new MarkdownIt({ html: true, linkify: true });
  fc.assert(
    fc.property(texts, (text) => {
      expect(visible(markdown.render(forMarkdown(text)))).toBe(`<p>${markdown.utils.escapeHtml(oneLine(text))}</p>\n`);
    }),
  );
});

test.each([
  ['a notification holds no link', forNotification, ']('],
  ['a label holds no icon', forLabel, '$('],
])('%s, and reads the same', (_name, escape, markup) => {
  fc.assert(
    fc.property(texts, (text) => {
      expect(escape(text)).not.toContain(markup);
      expect(visible(escape(text))).toBe(oneLine(text));
    }),
  );
});
