import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '../../src/base/time';
import { NO_IDENTITY } from '../../src/style/identity-store';
import { styleKey } from '../../src/style/observation';
import { resolveStyle } from '../../src/style/style';
import { directiveOf } from '../../src/style/wording';
import { machine, scriptedTagger } from '../support/core';

const NOW = new Date('2026-06-01T12:00:00Z');
export const daysAgo = (days) => new Date(NOW.getTime() - days * DAY).toISOString();

/** From "length:brief". */
function preference(style) {
  const [, trait, value] = /^(\w+):([^]*)$/.exec(style);
  return { trait, value };
}

export const directive = (style) => directiveOf(preference(style));

let serial = 0;
export function wish(style, fields = {}) {
  const id = `id-${++serial}`;
  const origin = { id, turn: id, session: 'chat', at: daysAgo(0), mode: 'general', scope: 'global' };
  return { ...origin, ...preference(style), source: 'stated', confidence: 0.9, quote: style, ...fields };
}

export function signs(amount, style, fields = {}) {
  return Array.from({ length: amount }, () => wish(style, { source: 'inferred', confidence: 0.7, ...fields }));
}

export function styleOf(observations, { mode = 'general', own = {}, wishes = [] } = {}) {
  const data = { ...NO_IDENTITY, observations, own: { version: 1, ...own } };
  const style = resolveStyle(data, mode, NOW, wishes.map(preference));
  return { ...style, styles: style.preferences.map(styleKey).sort() };
}

const tagger = () =>
  scriptedTagger({
    spans: {
      'keep it short': 'length:brief',
      'go into depth': 'length:detailed',
      'be blunt': 'directness:blunt',
      'use bullet points': 'format:bullets',
      'no emoji': 'emoji:unwanted',
      'skip the basics': 'depth:expert',
      'give examples': 'examples:wanted',
      'always cite the RFC': 'wish',
      'in reviews be terse': { label: 'length:brief', boundTo: 'code-review' },
      'in brainstorms be expansive': { label: 'length:detailed', boundTo: 'brainstorm' },
      'my cat is Milo': { topic: 'pet' },
    },
    modes: { 'safe to merge': 'code-review', 'some ideas': 'brainstorm' },
  });

/** A machine whose tagger knows the wishes above, with one window open. */
export async function setUp(settings = {}) {
  const host = await machine({ tagger: tagger(), settings });
  return { ...host, window: host.open() };
}

export async function modeView(window, mode = 'general') {
  return (await window.sidebar()).modes.find(({ name }) => name === mode);
}

export const labels = async (window, mode) => (await modeView(window, mode)).traits.map(({ label }) => label).sort();
export const deltas = async (window) => (await window.sidebar()).versions.map(({ id, delta }) => `${id} ${delta}`);
export const exported = async (window) => JSON.parse(await window.exportAll());

/** What a command says, as one text. */
export async function said(window, command) {
  const { result, problem } = await window.say(command);
  return problem?.message ?? result.lines.map(({ text, detail }) => (detail ? `${text} (${detail})` : text)).join('\n');
}

export async function endChat(window) {
  window.newChat();
  await window.settle();
}

export function writeOwnFile(storage, text) {
  const folder = join(storage, 'users', 'default');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'sunwell-identity.yaml'), text);
  return join(folder, 'sunwell-identity.yaml');
}
