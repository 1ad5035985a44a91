import { basename, extname } from 'node:path';
import { LIMITS } from '../../base/limits';
import { refusal } from '../../base/problem';
import { count } from '../../base/text';
import { fileProblem, readText, stampOf } from '../../storage/files';
import { readIdentityYaml } from '../identity-yaml';
import { importIdentity } from '../import-identity';
import type { Person } from '../person';
import { type Chat, readChat } from './chat-formats';
import { importFactList, readFactList } from './fact-list';
import { planExport } from './import-export';
import { readInstructions } from './import-instructions';
import { planMessages } from './import-messages';
import { streamJson } from './json-stream';
import type { Plan, Watch } from './plan';

const FORMATS =
  "Sunwell imports its own .json export, ChatGPT's or Claude's conversations.json (unzip the download first), a VS Code chat export, instructions in .md, an identity in .yaml, or a .txt file with one fact a line.";

/** The whole file is checked before anything is written. */
export async function readImport(person: Person, path: string, watch: Required<Watch>): Promise<Plan> {
  const extension = extname(path).toLowerCase();
  if (!['.json', '.md', '.yaml', '.yml', '.txt'].includes(extension)) throw refusal(`${path}: ${FORMATS}`);
  const stamp = await stampOf(path);
  if (!stamp) throw refusal(`${path}: there is no such file.`);
  const savedMs = stamp.modifiedMs;
  if (extension === '.json') {
    if (stamp.bytes > LIMITS.importBytes)
      throw fileProblem(path, `it is larger than the limit of ${LIMITS.importBytes / 2 ** 20} MB.`);
    return readJson(person, path, stamp, watch);
  }
  const text = (await readText(path, extension === '.txt' ? LIMITS.importBytes : LIMITS.yamlBytes)) ?? '';
  if (extension === '.md') {
    const { from, messages } = await readInstructions(person, path, text);
    return planMessages(person, { title: basename(path), from, messages, savedMs }, watch);
  }
  if (extension === '.txt') {
    const facts = readFactList(path, text);
    const lines = [`${count(facts.length, 'line')}, to be kept as written, everywhere.`];
    return { kind: 'facts', title: 'a list of facts', lines, carryOut: (active) => importFactList(active, facts) };
  }
  const parts = new Set(readIdentityYaml(path, text).documents.flatMap((document) => Object.keys(document)));
  const lines = [`It has: ${[...parts].join(', ') || 'nothing'}.`];
  return { kind: 'identity', title: 'an identity', lines, carryOut: (active) => importIdentity(active, path, text) };
}

/** A list holds chats. An object is an export of Sunwell's, or one chat. */
async function readJson(
  person: Person,
  path: string,
  { bytes, modifiedMs }: { bytes: number; modifiedMs: number },
  watch: Required<Watch>,
): Promise<Plan> {
  const chats: Chat[] = [];
  const fields: [string, unknown][] = [];
  const unknown = (): Error =>
    refusal(`${path}: it is JSON, but not an export of Sunwell's or a chat history. ${FORMATS}`);
  for await (const { key, value } of streamJson(path, bytes, watch)) {
    if (typeof key === 'string') {
      fields.push([key, value]);
      continue;
    }
    const chat = readChat(`${path}, chat ${key + 1}`, value);
    if (!chat) throw key === 0 ? unknown() : refusal(`${path}: entry ${key + 1} is not a chat. Nothing was imported.`);
    chats.push(chat);
  }
  const whole = Object.fromEntries(fields);
  if (
    fields.some(([key, value]) => /^format$/i.test(key) && typeof value === 'string' && /^sunwell-export$/i.test(value))
  )
    return planExport(person, path, whole);
  const first = chats[0] ?? readChat(path, whole);
  if (!first) throw unknown();
  const all = chats.length > 0 ? chats : [first];
  const title = `${count(all.length, 'chat')} from ${first.source}`;
  const messages = all.flatMap((chat) => chat.messages);
  const flaws = all.flatMap((chat, index) => chat.flaws.map((flaw) => `In chat ${index + 1}, ${flaw}.`));
  return planMessages(person, { title, from: 'chat', messages, flaws, savedMs: modifiedMs }, watch);
}
