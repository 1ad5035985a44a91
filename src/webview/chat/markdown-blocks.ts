import MarkdownIt from 'markdown-it';
import { highlight } from './highlight';

export interface Block {
  /** While this stays the same, so does the HTML. */
  source: string;
  toHtml: () => string;
}

type Environment = { places: readonly string[] };

export const LINK_SCHEMES = /^(?:https?:\/\/|mailto:)/i;

const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true }).disable('image');
const { escapeHtml } = markdown.utils;
// Any other link, `command:` above all, stays the text that it was written as.
markdown.validateLink = (url) => LINK_SCHEMES.test(url);
// Or "README.md" would be a link to Moldova.
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

// The tooltip shows where a link really leads, whatever its text or title says.
markdown.renderer.rules.link_open = (tokens, index) => {
  const href = escapeHtml(String(tokens[index]?.attrGet('href')));
  return `<a href="${href}" title="${href}">`;
};

// Code that reads exactly like a place which the host has vouched for is a button to it.
markdown.renderer.rules.code_inline = (tokens, index, _options, env) => {
  const content = tokens[index]?.content ?? '';
  const place = (env as Environment).places.indexOf(content);
  const code = `<code>${escapeHtml(content)}</code>`;
  return place < 0 ? code : `<button type="button" class="place" data-place="${place}">${code}</button>`;
};

markdown.renderer.rules.fence = markdown.renderer.rules.code_block = (tokens, index) => {
  const { content = '', info = '' } = tokens[index] ?? {};
  const code = content.replace(/\n$/, '');
  const [language = ''] = info.trim().split(/\s/);
  const tools = codeButton('copy', 'Copy code') + codeButton('insert', 'Insert at cursor');
  const header = `<div class="code-header small muted"><span class="spacer">${escapeHtml(language)}</span>${tools}</div>`;
  return `<div class="code">${header}<pre tabindex="0"><code>${highlight(code, language) ?? escapeHtml(code)}</code></pre></div>`;
};

/** Splits a reply at its top level, so that only its last block is redrawn while it streams. */
export function blocksOf(text: string, places: readonly string[] = []): Block[] {
  const env: Environment = { places };
  const tokens = markdown.parse(text, env);
  const lines = text.split(/\r\n?|\n/);
  // A link's target can be defined further down.
  const definitions = JSON.stringify(env);
  const starts = tokens.flatMap(({ level, nesting }, index) => (level === 0 && nesting >= 0 ? [index] : []));
  return starts.map((start, index) => ({
    source: lines.slice(...(tokens[start]?.map ?? [])).join('\n') + definitions,
    toHtml: () => markdown.renderer.render(tokens.slice(start, starts[index + 1]), markdown.options, env),
  }));
}

function codeButton(action: 'copy' | 'insert', label: string): string {
  const icon = `<span class="codicon codicon-${action}" aria-hidden="true"></span>`;
  return `<button type="button" class="button icon" data-action="${action}" title="${label}" aria-label="${label}">${icon}</button>`;
}
