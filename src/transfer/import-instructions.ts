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
import { rulesOfFile } from './file-rules';
import { importedIds, markImported } from './import-queue';
import { describeLeftOut, HOLDS_A_SECRET, type LeftOut, TOO_LONG } from './left-out';
import type { Rule } from './markdown-rules';
import type { Plan } from './plan';
import { forgottenPassages } from './queued-passages';

interface Statement extends Rule {
  id: string;
  scope: Scope;
}

const MOST_RULES = 2000;
const MOST_PREVIEWED = 5;
const FORGOTTEN = 'you have forgotten it here';

/** Every rule is kept as written. No model has a say in it, so it needs none. */
export async function planRules(
  services: Uses<'knowledge' | 'project' | 'workspaces'>,
  path: string,
  text: string,
): Promise<Plan> {
  const place = await placeOf(services.project, path);
  const { rules, leftOut } = rulesOfFile(path, text, place.folder);
  if (rules.length > MOST_RULES)
    throw refusal(`${path}: a file can have ${count(MOST_RULES, 'rule')}, and it has more.`);
  const statements = new Map<string, Statement>();
  for (const rule of rules) {
    const isGlobal = place.kind === 'user' || (place.kind === 'elsewhere' && /^(?:I|My)\b(?!\/)/.test(rule.text));
    // The same at each import, so that a rule that was forgotten stays so.
    const words = derivedId('rule', rule.text.normalize().toLowerCase());
    const id = isGlobal && !services.knowledge.isIsolated ? words : idInProject(words, services.workspaces.key);
    if (rule.text.length > LIMITS.statementCharacters) leftOut.push({ ...rule, reason: TOO_LONG });
    else if ((await redact(rule.text)).secrets.length > 0) leftOut.push({ ...rule, reason: HOLDS_A_SECRET });
    else if (!statements.has(id)) statements.set(id, { ...rule, id, scope: isGlobal ? 'global' : 'workspace' });
  }
  const owner = place.kind === 'project' ? basename(services.workspaces.key) : '';
  const { fresh, known, forgotten } = await sortOut(services, [...statements.values()], owner);
  return {
    kind: 'rules',
    title: basename(path),
    isEmpty: fresh.length === 0,
    lines: [
      fresh.length > 0
        ? `${count(fresh.length, 'rule')}, to be kept as written, ${whereOf(fresh)}.`
        : 'There is nothing new to keep.',
      ...fresh.slice(0, MOST_PREVIEWED).map((rule) => `“${shorten(rule.text, 100)}”`),
      ...(known > 0 ? [`Already known: ${known}.`] : []),
      ...(await describeLeftOut([...leftOut, ...forgotten], 2 * MOST_PREVIEWED)),
    ],
    carryOut: (active) => keepRules(active, [...statements.values()], leftOut, owner, basename(path)),
  };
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
    `Imported ${count(saved.length, 'rule')} of ${name}${saved.length > 0 ? `, to hold ${whereOf(saved)}` : ''}.`,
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
  const absent = all.filter(({ id }) => !present.has(idOfWords(id)) && !imported.has(id));
  const forgotten = new Set(
    absent.filter(({ id, passages }) => erasedWords.has(idOfWords(id)) || passages.some(wasForgotten)),
  );
  return {
    fresh: absent.filter((rule) => !forgotten.has(rule)),
    known: all.length - absent.length,
    forgotten: [...forgotten].map(asForgotten),
  };
}

function asForgotten({ line }: Rule): LeftOut {
  return { line, text: '', reason: FORGOTTEN };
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
