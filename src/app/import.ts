import { extname } from 'node:path';
import { derivedId } from '../base/ids';
import { LIMITS } from '../base/limits';
import { messageOf, refusal } from '../base/problem';
import { REDACTED, redact } from '../base/redaction';
import { count } from '../base/text';
import { SCOPES } from '../base/vocabulary';
import type { StoredFact } from '../memory/fact';
import { factText } from '../memory/fact-store';
import type { CommandResult } from '../protocol/events';
import { readText } from '../storage/files';
import { JSON_FORMAT, parseFile } from '../storage/formats';
import { refuseNewerVersion, validate } from '../storage/validation';
import { type Export, exportSchema } from './export';
import { updateOwn, withModes } from './identity-editing';
import { importIdentity } from './import-identity';
import type { Person } from './person';
import { importPersona } from './persona-transfer';
import { IMPORTED } from './views/memories';

/** The whole file is checked before anything is written. Importing it again changes nothing. */
export async function importFile(person: Person, path: string): Promise<CommandResult> {
  const extension = extname(path).toLowerCase();
  const isYaml = extension === '.yaml' || extension === '.yml';
  if (!isYaml && extension !== '.txt' && extension !== '.json') {
    throw refusal(
      `${path}: Sunwell imports its own .json export, an identity in .yaml, or a .txt file with one fact a line.`,
    );
  }
  const text = await readText(path, isYaml ? LIMITS.yamlBytes : LIMITS.importBytes);
  if (text === undefined) throw refusal(`${path}: there is no such file.`);
  const importer = isYaml ? importIdentity : extension === '.txt' ? importLines : importExport;
  return { lines: (await importer(person, path, text)).map((report) => ({ style: 'text', text: report })) };
}

async function importLines({ knowledge, clock }: Person, path: string, text: string): Promise<string[]> {
  const lines = text.split(/\r\n?|\n/).flatMap((line, index) => (line.trim() ? [{ line, number: index + 1 }] : []));
  if (lines.length > LIMITS.factsPerScope)
    throw refusal(`${path}: Sunwell keeps at most ${count(LIMITS.factsPerScope, 'fact')}, and it has ${lines.length}.`);
  const checked = lines.map(({ line, number }) => {
    try {
      if (/[\0\uFFFD]/.test(line)) throw refusal('It is not UTF-8 text. Save the file as UTF-8.');
      return factText(line);
    } catch (error) {
      throw refusal(`${path}, line ${number}: ${messageOf(error)} Nothing was imported.`);
    }
  });
  const redacted = (await redact(checked.join('\n'))).text.split('\n');
  const harmless = redacted.filter((line) => line && !line.includes(REDACTED));
  const known = new Set((await knowledge.facts.inForce()).map((fact) => fact.text));
  const mention = { turn: clock.newId(), session: IMPORTED, at: clock.now().toISOString() };
  const facts = harmless
    .filter((line) => !known.has(line))
    .map((line): StoredFact => ({
      id: derivedId(mention.turn, line),
      text: line,
      topic: 'other',
      mentions: [{ ...mention, quote: line }],
    }));
  const added = await knowledge.facts.add('global', facts);
  return [
    `Imported ${count(added.length, 'fact')}.`,
    ...(harmless.length > added.length ? [`Already known: ${harmless.length - added.length}.`] : []),
    ...(checked.length > harmless.length
      ? [`Left out ${count(checked.length - harmless.length, 'line')} with a secret.`]
      : []),
  ];
}

async function importExport(person: Person, path: string, text: string): Promise<string[]> {
  const { facts, identity, agenda, sessions } = person.knowledge;
  const parsed = parseFile(path, text, JSON_FORMAT);
  if ((parsed as Partial<Export> | null)?.format !== 'sunwell-export')
    throw refusal(`${path}: it is JSON, but not an export of Sunwell's.`);
  refuseNewerVersion(path, parsed, 1);
  const data = validate(path, exportSchema, parsed);

  const added = { facts: 0, observations: 0, chats: 0 };
  const withoutScope = <Item extends { scope: string }>(item: Item): Item => ({ ...item, scope: undefined });
  for (const scope of SCOPES) {
    added.facts += (await facts.add(scope, data.facts.filter((fact) => fact.scope === scope).map(withoutScope))).length;
    added.observations += (
      await identity.add(scope, data.observations.filter((seen) => seen.scope === scope).map(withoutScope))
    ).length;
    await agenda.add(scope, data.goals.filter((goal) => goal.scope === scope).map(withoutScope));
    const history = data.histories[scope];
    await identity.histories[scope].update((own) =>
      own.versions.length === 0 && history.versions.length > 0 ? history : own,
    );
  }
  // What the user has written on this machine stays.
  if (data.identity.identity ?? data.identity.context_overrides) {
    await updateOwn(person, (own) =>
      withModes({ ...data.identity, identity: own.identity ?? data.identity.identity }, own.context_overrides ?? {}),
    );
  }
  // Before the logs, whose replies would otherwise be scored and signed anew.
  const aboutPersona = data.persona ? await importPersona(person, data.persona) : [];
  const known = new Set(await sessions.list());
  for (const [id, records] of Object.entries(data.sessions).filter(([session]) => !known.has(session))) {
    await sessions.append(id, ...records);
    added.chats++;
  }
  return [
    `Imported ${count(added.facts, 'fact')}, ${count(added.observations, 'observation')} and ${count(added.chats, 'chat')}.`,
    ...aboutPersona,
  ];
}
