import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../support/core';

export const sample = (name) => readFileSync(join('test/fixtures/import', name), 'utf8');

export function saved(name, content) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
}

export const report = async (window, path, options) =>
  (await window.importFile(path, options)).lines.map(({ text }) => text);

export async function learn(window, path) {
  await window.importFile(path);
  return window.learnImports();
}

export const exported = async (window) => ({ ...JSON.parse(await window.exportAll()), exportedAt: undefined });

/** A Claude history of one chat, with a message a minute. */
export function history(texts) {
  const chat_messages = texts.map((text, index) => ({
    uuid: `m${index}`,
    sender: 'human',
    text,
    created_at: new Date(Date.UTC(2024, 0, 1, 0, index)).toISOString(),
  }));
  return saved('conversations.json', JSON.stringify([{ chat_messages }]));
}
