import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { IMPORT_SESSION } from '../archive/session';
import { derivedId, idInProject, idOfWords } from '../base/ids';
import { LIMITS } from '../base/limits';
import { refusal } from '../base/problem';
import { redact } from '../base/redaction';
import { count, shorten } from '../base/text';
import type { Scope } from '../base/vocabulary';
import type { Uses } from '../knowledge/services';
import { keepAll } from '../learning/telling';
import { isInside, type Project } from '../project/project';
import type { SharedStatement } from './block-text';
import { rulesOfFile } from './file-rules';
import { importedIds, markImported } from './import-queue';
import { type Shared, sharedInBlock, sharedInExport } from './import-shared';
import { describeLeftOut, HOLDS_A_SECRET, type LeftOut, TOO_LONG } from './left-out';
import type { Rule } from './markdown-rules';
import type { Plan } from './plan';
import { forgottenPassages } from './queued-passages';
import { LIST_NAMES } from './sharing';

interface Statement extends Rule, Pick<LeftOut, 'place'> {
  id: string;
  scope: Scope;
  topic: SharedStatement['topic'];
}

type Planner = Uses<'clock' | 'knowledge' | 'workspaces'>;

const MOST_RULES = 2000;
const MOST_PREVIEWED = 5;
/** The user has not written these, and so should see them before they say yes. */
const MOST_SHARED_PREVIEWED = 20;
const FORGOTTEN = 'you have forgotten it here';

/** Every rule is kept as written. No model has a say in it, so it needs none. */
export async function planRules(services: Planner & Uses<'project'>, path: string, text: string): Promise<Plan> {
  const place = await placeOf(services.project, path);
  const { rules, leftOut } = rulesOfFile(path, text, place.folder);
  const own = rules.map((rule): Omit<Statement, 'id'> => {
    const isGlobal = place.kind === 'user' || (place.kind === 'elsewhere' && /^(?:I|My)\b(?!\/)/.test(rule.text));
    return { ...rule, topic: 'rule', scope: isGlobal ? 'global' : 'workspace' };
  });
  const shared = await sharedInBlock(services, path, text);
  const owner = place.kind === 'project' ? basename(services.workspaces.key) : '';
  return planStatements(services, path, own, { ...shared, leftOut: [...leftOut, ...shared.leftOut] }, owner);
}

export async function planTeamExport(services: Planner, path: string, written: unknown): Promise<Plan> {
  return planStatements(services, path, [], await sharedInExport(services, path, written), '');
}

async function planStatements(
  services: Planner,
  path: string,
  own: readonly Omit<Statement, 'id'>[],
  { statements: shared, leftOut, remarks }: Shared,
  owner: string,
): Promise<Plan> {
  const rules = [...own, ...shared.map((one) => ({ ...one, scope: 'workspace' as const, passages: [] }))];
  if (rules.length > MOST_RULES)
    throw refusal(`${path}: a file can have ${count(MOST_RULES, 'rule')}, and it has more.`);
  const statements = new Map<string, Statement>();
  for (const rule of rules) {
    // The same at each import, so that a rule that was forgotten stays so.
    const words = derivedId('rule', rule.text.normalize().toLowerCase());
    const isGlobal = rule.scope === 'global' && !services.knowledge.isIsolated;
    const id = isGlobal ? words : idInProject(words, services.workspaces.key);
    if (rule.text.length > LIMITS.statementCharacters) leftOut.push({ ...rule, reason: TOO_LONG });
    else if ((await redact(rule.text)).secrets.length > 0) leftOut.push({ ...rule, reason: HOLDS_A_SECRET });
    else if (!statements.has(id)) statements.set(id, { ...rule, id });
  }
  const { fresh, known, forgotten } = await sortOut(services, [...statements.values()], owner);
  const [most, length] = shared.length > 0 ? [MOST_SHARED_PREVIEWED, 200] : [MOST_PREVIEWED, 100];
  return {
    kind: 'rules',
    title: basename(path),
    isEmpty: fresh.length === 0,
    lines: [
      fresh.length > 0
        ? `${amountOf(fresh)}, to be kept as written, ${whereOf(fresh)}.`
        : 'There is nothing new to keep.',
      ...fresh.slice(0, most).map((rule) => `“${shorten(rule.text, length)}”`),
      ...(known > 0 ? [`Already known: ${known}.`] : []),
      ...remarks,
      ...(await describeLeftOut([...leftOut, ...forgotten], 2 * MOST_PREVIEWED)),
    ],
    carryOut: async (active) => [
      ...(await keepRules(active, [...statements.values()], leftOut, owner, basename(path))),
      ...remarks,
    ],
  };
}

function amountOf(statements: readonly Statement[]): string {
  const parts = Object.entries(LIST_NAMES).flatMap(([topic, plural]) => {
    const { length } = statements.filter((statement) => statement.topic === topic);
    return length > 0 ? count(length, plural.slice(0, -1)) : [];
  });
  return new Intl.ListFormat('en-GB').format(parts) || count(0, 'rule');
}

async function keepRules(
  services: Uses<'clock' | 'knowledge' | 'log' | 'ollamas' | 'settings' | 'tagger'>,
  all: readonly Statement[],
  unread: readonly LeftOut[],
  owner: string,
  name: string,
): Promise<string[]> {
  const { fresh, known, forgotten } = await sortOut(services, all, owner);
  const results = await keepAll(services, fresh, { session: IMPORT_SESSION });
  const having = (wanted: string): Statement[] => fresh.filter((_, index) => results[index]?.outcome === wanted);
  const [saved, suggested, repeats] = [having('saved'), having('suggested'), having('known')];
  // A repeat has no fact of its own whose forgetting would keep it out.
  await markImported(
    services.knowledge,
    repeats.map(({ id }) => id),
  );
  const refused = fresh.flatMap((rule, index) => {
    const { outcome, reason = '' } = results[index] ?? {};
    return outcome === 'refused' ? [{ ...rule, reason: `it was refused (${reason})` }] : [];
  });
  const erased = having('forgotten').map(asForgotten);
  return [
    `Imported ${amountOf(saved)} of ${name}${saved.length > 0 ? `, to hold ${whereOf(saved)}` : ''}.`,
    ...(suggested.length > 0 ? [`Waiting in the inbox: ${suggested.length}.`] : []),
    ...(known + repeats.length > 0 ? [`Already known: ${known + repeats.length}.`] : []),
    ...results.flatMap(({ text, retired }) =>
      retired.map((old) => `“${shorten(text, 100)}” replaces “${shorten(old, 100)}”, which you can restore.`),
    ),
    ...(await describeLeftOut([...unread, ...forgotten, ...erased, ...refused])),
  ];
}

async function sortOut(
  services: Uses<'knowledge'>,
  all: readonly Statement[],
  owner: string,
): Promise<{ fresh: Statement[]; known: number; forgotten: LeftOut[] }> {
  const { facts } = services.knowledge;
  const present = new Set((await facts.all()).map(({ id }) => idOfWords(id)));
  const [imported, erased] = [await importedIds(services.knowledge), await facts.erasedIds()];
  const wasForgotten = forgottenPassages(owner, imported, erased);
  const erasedWords = new Set([...erased].map(idOfWords));
  // A teammate's statement has no passages, and is often the very one that the user passed on.
  const held = new Set((await facts.inForce()).map(({ text }) => text));
  const absent = all.filter(
    ({ id, text, passages }) =>
      !present.has(idOfWords(id)) && !imported.has(id) && (passages.length > 0 || !held.has(text)),
  );
  const forgotten = new Set(
    absent.filter(({ id, passages }) => erasedWords.has(idOfWords(id)) || passages.some(wasForgotten)),
  );
  return {
    fresh: absent.filter((rule) => !forgotten.has(rule)),
    known: all.length - absent.length,
    forgotten: [...forgotten].map(asForgotten),
  };
}

function asForgotten({ line, place }: Statement): LeftOut {
  return { line, place, text: '', reason: FORGOTTEN };
}

function whereOf(statements: readonly Statement[]): string {
  const everywhere = statements.filter(({ scope }) => scope === 'global').length;
  if (everywhere === statements.length) return 'everywhere';
  return everywhere === 0 ? 'in this project' : `in this project (${everywhere} about you, everywhere)`;
}

/**
 * Only an agent's own folder holds the user's rules for all projects: a file anywhere else may be another project's.
 * `folder` is set for an AGENTS.md further down in the project, which holds for that folder alone.
 */
async function placeOf(
  project: Project,
  path: string,
): Promise<{ kind: 'project' | 'user' | 'elsewhere'; folder?: string }> {
  const parent = dirname(resolve(path));
  const holds = (folder: string): Promise<boolean> => isInside(folder, parent).catch(() => false);
  for (const root of project.folders()) {
    if (!(await holds(root))) continue;
    const way = relative(await realpath(root), await realpath(parent)).split(sep);
    const isNested = /^(?:agents|claude|gemini)\b/i.test(basename(path)) && !way.some((name) => name.startsWith('.'));
    return { kind: 'project', folder: isNested ? way.join('/') : '' };
  }
  const homes = ['.claude', '.codex', '.gemini', '.copilot', '.cursor'].map((name) => join(homedir(), name));
  const own = [...homes, process.env.CLAUDE_CONFIG_DIR, process.env.CODEX_HOME].flatMap((folder) =>
    folder ? [folder, join(folder, 'rules'), join(folder, 'instructions')] : [],
  );
  // VS Code keeps the user's instructions in `User/prompts`.
  const isOwn =
    [homedir(), ...own].some((folder) => !relative(folder, parent)) || parent.endsWith(join(sep, 'User', 'prompts'));
  return { kind: isOwn ? 'user' : 'elsewhere' };
}
