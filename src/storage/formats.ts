import { isDeepStrictEqual } from 'node:util';
import { type Document, parse, parseDocument } from 'yaml';
import { LIMITS } from '../base/limits';
import { messageOf } from '../base/problem';
import { damage, refuseEmpty } from './validation';

export interface Format {
  maxBytes: number;
  parse(text: string): unknown;
  /** `previous` is the file's present text, if there is a file. */
  print(value: unknown, previous: string | undefined): string;
}

export const JSON_FORMAT: Format = {
  maxBytes: Infinity,
  parse: (text) => JSON.parse(text) as unknown,
  print: (value) => `${JSON.stringify(value)}\n`,
};

/** Changes only the values that differ, so that comments and layout survive. */
export const YAML_FORMAT: Format = {
  maxBytes: LIMITS.yamlBytes,
  parse: (text) => parse(text) as unknown,
  print(value, previous = '') {
    const document = parseDocument(previous);
    patch(document, [], document.toJS(), value);
    return document.toString({ lineWidth: 100 });
  },
};

export function parseFile(path: string, text: string, format: Format): unknown {
  refuseEmpty(path, text);
  try {
    return format.parse(text);
  } catch (error) {
    // Both parsers go on to quote the file, and this message reaches the diagnostics, which hold no user's text.
    const [cause] = messageOf(error).split(/:?\n|, (?:\.{3})?"/);
    throw damage(path, `it is damaged (${cause})`);
  }
}

function patch(document: Document, path: string[], before: unknown, after: unknown): void {
  if (isDeepStrictEqual(before, after)) return;
  if (isMapping(before) && isMapping(after)) {
    const [old, changed] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    for (const key of new Set([...old.keys(), ...changed.keys()]))
      patch(document, [...path, key], old.get(key), changed.get(key));
  } else if (after === undefined) {
    document.deleteIn(path);
  } else {
    // A plain value goes into the node that is there, which keeps the comment beside it.
    document.setIn(path, typeof after === 'object' ? document.createNode(after) : after);
  }
}

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
