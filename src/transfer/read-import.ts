import { stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { AGENT_TITLES } from '../base/agents';
import { LIMITS } from '../base/limits';
import { refusal } from '../base/problem';
import { count } from '../base/text';
import { isOlderHistory, recognise } from '../histories/formats';
import type { Uses } from '../knowledge/services';
import { IMPORT_EXTENSIONS } from '../protocol/import-files';
import { listFolder, readText, stampOf } from '../storage/files';
import { importFactList, readFactList } from './fact-list';
import { readIdentityYaml } from './identity-yaml';
import { planHistory } from './import-history';
import { importIdentity } from './import-identity';
import { planRules } from './import-instructions';
import { planJson } from './import-json';
import { type JsonFile, otherParts, withFolder, withJsonFile, withZip } from './json-files';
import { describeLeftOut } from './left-out';
import { FORMATS, type Plan, type Watch } from './plan';

const MOST_RULE_FILES = 100;

/** The whole file is checked before anything is written. */
export async function readImport(
  services: Uses<'clock' | 'knowledge' | 'project' | 'settings' | 'workspaces'>,
  path: string,
  watch: Required<Watch>,
): Promise<Plan> {
  if (!(await stampOf(path))) throw refusal(`${path}: there is no such file.`);
  const plan = (files: JsonFile[]): Promise<Plan> => planJson(services, files, watch);
  if ((await stat(path)).isDirectory()) {
    const names = await listFolder(path);
    const rules = names.some((name) => /\.json$/i.test(name))
      ? []
      : names.filter((name) => /\.(?:mdc?|markdown)$/i.test(name));
    if (rules.length > MOST_RULE_FILES)
      throw refusal(`${path}: a folder can have ${MOST_RULE_FILES} files of rules, and it has more.`);
    if (rules.length === 0) return withFolder(path, plan);
    return together(
      basename(path),
      await Promise.all(rules.sort().map((name) => readImport(services, join(path, name), watch))),
    );
  }
  // Not `extname`, for which `.cursorrules` has none.
  const extension = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '';
  if (!IMPORT_EXTENSIONS.includes(extension)) throw refusal(`${path}: ${FORMATS}`);
  if (extension === 'zip') return withZip(path, plan);
  if (extension === 'jsonl' || (extension === 'json' && isOlderHistory(path))) {
    const history = await recognise(path, watch.signal);
    if (history) return planHistory(services, history, watch);
    if (extension === 'jsonl')
      throw refusal(
        `${path}: it has no message in a format of ${Object.values(AGENT_TITLES).join(', ')} that Sunwell knows.`,
      );
  }
  if (extension === 'json') return notingOtherParts(path, await withJsonFile(path, plan));

  const text = (await readText(path, extension === 'txt' ? LIMITS.importBytes : LIMITS.yamlBytes)) ?? '';
  if (extension === 'txt') {
    const list = readFactList(path, text);
    const lines = [
      `${count(list.facts.length, 'line')}, to be kept as written, everywhere.`,
      ...(await describeLeftOut(list.leftOut)),
    ];
    return { kind: 'facts', title: 'a list of facts', lines, carryOut: (active) => importFactList(active, list) };
  }
  if (extension !== 'yaml' && extension !== 'yml') return planRules(services, path, text);
  const parts = new Set(readIdentityYaml(path, text).documents.flatMap((document) => Object.keys(document)));
  const lines = [`It has: ${[...parts].join(', ') || 'nothing'}.`];
  return { kind: 'identity', title: 'an identity', lines, carryOut: (active) => importIdentity(active, path, text) };
}

async function notingOtherParts(path: string, plan: Plan): Promise<Plan> {
  const others = await otherParts(dirname(path), basename(path));
  if (others === 0) return plan;
  const note = `The export has ${count(others, 'more part')} beside this one. Importing its folder takes them all.`;
  return {
    ...plan,
    partOf: dirname(path),
    lines: [...plan.lines, note],
    carryOut: async (services, options) => [...(await plan.carryOut(services, options)), note],
  };
}

function together(title: string, plans: readonly Plan[]): Plan {
  return {
    kind: 'rules',
    title,
    isEmpty: plans.every(({ isEmpty }) => isEmpty),
    lines: plans.flatMap(({ title: name, lines: [summary, ...details] }) => [`${name}: ${summary}`, ...details]),
    async carryOut(services, options) {
      const reports: string[] = [];
      for (const plan of plans) reports.push(...(await plan.carryOut(services, options)));
      return reports;
    },
  };
}
