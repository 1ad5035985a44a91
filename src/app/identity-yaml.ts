import { isMap, isScalar, parseAllDocuments, YAMLMap } from 'yaml';
import { z } from 'zod';
import { LIMITS } from '../base/limits';
import { oneLine } from '../base/text';
import { identityFieldsSchema } from '../identity/identity-file';
import { parseFile, YAML_FORMAT } from '../storage/formats';
import { respell } from '../storage/letter-case';
import { refuseNewerVersion, validate } from '../storage/validation';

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
  const documents = parseAllDocuments(yaml, {
    uniqueKeys: (a, b) => isScalar(a) && isScalar(b) && a.value === b.value && yaml[b.range[0] - 1] !== '\n',
  });
  return documents.flatMap((document): unknown[] => {
    if (document.errors[0]) throw document.errors[0];
    if (!isMap(document.contents)) return [(document.toJS() as unknown) ?? {}];
    const parts: YAMLMap[] = [];
    for (const pair of document.contents.items) {
      const last = parts.at(-1);
      const name = String(pair.key).toLowerCase();
      const part = last?.items.every(({ key }) => String(key).toLowerCase() !== name) ? last : new YAMLMap();
      if (part !== last) parts.push(part);
      part.items.push(pair);
    }
    return parts.map((part): unknown => part.toJS(document));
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
