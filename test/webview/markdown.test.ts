import { describe, expect, it } from 'vitest';
import { blocksOf } from '../../src/webview/chat/markdown-blocks';

const render = (text) =>
  blocksOf(text)
    .map((block) => block.toHtml())
    .join('');
const tagsIn = (text) => [...new Set([...render(text).matchAll(/<(\w+)/g)].map(([, tag]) => tag))];

describe('a reply', () => {
  it.each([
    '<b onclick="x()">bold</b>',
    '<script>x()</script>',
    '[run](command:workbench.action.terminal.new)',
    '[run](COMMAND:workbench.action.terminal.new)',
    '<command:workbench.action.terminal.new>',
    '[run][ref]\n\n[ref]: command:workbench.action.terminal.new',
    '[open](vscode://settings/sunwell.host)',
    '[open](file:///notes.txt)',
    '[open](javascript:x())',
    'See README.md and main.rs',
  ])('keeps %j as text', (text) => {
    expect(tagsIn(text)).toEqual(['p']);
  });

  it('loads no image', () => {
    expect(tagsIn('![cat](https://example.com/milo.png)')).not.toContain('img');
  });

  it('shows where a link really leads', () => {
    expect(render('[docs](https://example.com/a "https://example.org")')).toContain(
      '<a href="https://example.com/a" title="https://example.com/a">docs</a>',
    );
  });

  it('highlights a known language, and escapes any other along with its name', () => {
    expect(render('```ts\nconst a = 1;\n```')).toContain('<span class="hljs-keyword">const</span>');
    expect(tagsIn('```<i>\n<b>text</b>\n```')).toEqual(['div', 'span', 'button', 'pre', 'code']);
  });

  it('gives Copy and Insert to code in a list, and to a fence that is still open', () => {
    expect(render('1. Run:\n   ```sh\n   ls').match(/data-action="\w+"/g)).toEqual([
      'data-action="copy"',
      'data-action="insert"',
    ]);
  });

  it('changes the source of a block whenever its HTML changes, at any point of the stream', () => {
    const reply =
      'Title\n===\n\nSee [a][r].\n\n- one\n\n- two\n\n| a |\n| - |\n| 1 |\n\n```js\nx\n```\n\n[r]: https://example.com\n';
    const seen = new Map();
    for (let length = 1; length <= reply.length; length++) {
      for (const { source, toHtml } of blocksOf(reply.slice(0, length))) {
        expect(seen.get(source) ?? toHtml()).toBe(toHtml());
        seen.set(source, toHtml());
      }
    }
  });

  it('leaves earlier blocks alone as it grows', () => {
    expect(blocksOf('One.\n\nTwo and more')[0].source).toBe(blocksOf('One.\n\nTw')[0].source);
  });
});
