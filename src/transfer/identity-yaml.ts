import { type Document, isMap, isScalar, parseAllDocuments, visit, YAMLMap } from 'yaml';
import { z } from 'zod';
import { LIMITS } from '../base/limits';
import { oneLine } from '../base/text';
import { parseFile, YAML_FORMAT } from '../storage/formats';
import { respell } from '../storage/letter-case';
import { refuseNewerVersion, validate } from '../storage/validation';
import { identityFieldsSchema } from '../style/identity-file';

const text = (limit: number = LIMITS.factCharacters): z.ZodType<string, string> =>
  z
    .string()
    .transform(oneLine)
    .pipe(z.string().max(limit, `it can have at most ${limit} characters`));
const filled = (limit?: number): z.ZodType<string, string> => text(limit).refine(Boolean, 'it is empty');
const time = z
  .string()
  .transform((typed) => new Date(typed).toJSON())
  .pipe(z.iso.datetime('it is not a date'));
const confidence = z.number().min(0).max(1);
const observations = z
  .array(z.object({ timestamp: time.nullish(), observation: filled(), confidence: confidence.default(0.8) }))
  .nullish();

const identitySchema = z.object({
  prompt: text(LIMITS.guideCharacters).nullish(),
  confidence: confidence.nullish(),
  tone: text().nullish(),
  pace: text().nullish(),
  values: z.array(filled()).nullish(),
  observations,
});

const pastVersionSchema = z.object({
  version: z.int().nullish(),
  date: time,
  observation_count: z.int().default(0),
  prompt: text(LIMITS.guideCharacters),
  delta: text().nullish(),
});

/** A global or a session file, with the observations at the top or under `identity`. */
const documentSchema = z.object({
  version: z.number().nullish(),
  last_updated: time.nullish(),
  observation_count: z.int().nullish(),
  turn_count: z.int().nullish(),
  observations,
  identity: identitySchema.nullish(),
  global_identity: identitySchema.nullish(),
  context_overrides: identityFieldsSchema.shape.context_overrides,
  identity_history: z.array(pastVersionSchema).nullish(),
  /** Several people, by name. */
  identities: z.record(filled(40), identitySchema).nullish(),
});
export type IdentityDocument = z.infer<typeof documentSchema>;

/** Checks the whole file. `unused` names the fields that have no place in Sunwell. */
export function readIdentityYaml(path: string, yaml: string): { documents: IdentityDocument[]; unused: string[] } {
  const written = parseFile(path, yaml, { ...YAML_FORMAT, parse: splitDocuments }) as unknown[];
  const parts = written.map((part) => respell(part, documentSchema));
  const documents = parts.map((part) => {
    refuseNewerVersion(path, part, 1);
    return validate(path, documentSchema, part);
  });
  return { documents, unused: [...new Set(unusedFields(parts, documents, ''))] };
}

/** Files may be pasted one after another: the next starts at `---`, or where a key at the top comes again. */
function splitDocuments(yaml: string): unknown[] {
  // The library's own check of keys compares each with every other.
  return parseAllDocuments(yaml, { uniqueKeys: false, logLevel: 'error' }).flatMap((document): unknown[] => {
    if (document.errors[0]) throw document.errors[0];
    checkKeys(document, yaml);
    if (!isMap(document.contents)) return [(document.toJS() as unknown) ?? {}];
    const parts: YAMLMap[] = [];
    const names = new Set<string>();
    for (const pair of document.contents.items) {
      const name = String(pair.key).toLowerCase();
      if (parts.length === 0 || names.has(name)) {
        parts.push(new YAMLMap());
        names.clear();
      }
      names.add(name);
      parts.at(-1)?.items.push(pair);
    }
    return parts.map((part): unknown => part.toJS(document));
  });
}

/** Only at the start of a line may a key come again. */
function checkKeys(document: Document.Parsed, yaml: string): void {
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        const start = key.range?.[0] ?? 0;
        if (seen.has(key.value) && yaml[start - 1] !== '\n')
          throw new Error(`Map keys must be unique at line ${yaml.slice(0, start).split('\n').length}`);
        seen.add(key.value);
      }
    },
  });
}

function unusedFields(given: unknown, read: unknown, path: string): string[] {
  if (!isObject(given) || !isObject(read)) return [];
  return Object.entries(given).flatMap(([key, value]) => {
    const field = Array.isArray(given) ? path : [path, key].filter(Boolean).join('.');
    return Object.hasOwn(read, key) ? unusedFields(value, read[key], field) : [field];
  });
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
