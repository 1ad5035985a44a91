import { factsForPaths } from '../../facts/path-matching';
import { pathsNamedIn } from '../../facts/path-names';
import type { PromptParts } from './parts';

/** Keeps the rules for the paths that a request touches, first those that bear on its question, and says none twice. */
export function withRulesForPaths(parts: PromptParts): Pick<PromptParts, 'rules' | 'memories'> {
  const { question, attachments, memories } = parts;
  const paths = [...attachments.flatMap(({ paths = [] }) => paths), ...pathsNamedIn(question)];
  const touched = factsForPaths(parts.rules, paths);
  const ids = new Set(touched.map(({ id }) => id));
  const found = memories.filter(({ id }) => ids.has(id));
  return {
    rules: [...found, ...touched.filter(({ id }) => !found.some((fact) => fact.id === id))],
    memories: memories.filter(({ id }) => !ids.has(id)),
  };
}
