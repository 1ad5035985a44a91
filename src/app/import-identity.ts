import { z } from 'zod';
import { derivedId } from '../base/ids';
import { LIMITS } from '../base/limits';
import { refusal } from '../base/problem';
import { redact } from '../base/redaction';
import { count, oneLine } from '../base/text';
import { identityFileSchema } from '../identity/identity-file';
import { mentionedStyles } from '../identity/mentioned-styles';
import type { StoredObservation } from '../identity/observation';
import { MIN_CONFIDENCE } from '../identity/traits';
import { type Version, withVersion } from '../identity/versions';
import { parseFile, YAML_FORMAT } from '../storage/formats';
import { refuseNewerVersion, validate } from '../storage/validation';
import { updateOwn, withModes } from './identity-editing';
import { openPerson, type Person } from './person';
import { IMPORTED } from './views/memories';

const text = (limit: number): z.ZodType<string, string> => z.string().transform(oneLine).pipe(z.string().max(limit));
const time = z.coerce.date().transform((date) => date.toISOString());
const confidence = z.number().min(0).max(1);
const observations = z
  .array(
    z.object({
      timestamp: time.optional(),
      observation: text(LIMITS.factCharacters),
      confidence: confidence.default(0.8),
    }),
  )
  .nullish();

const identitySchema = z.object({
  prompt: text(LIMITS.guideCharacters).nullish(),
  confidence: confidence.optional(),
  tone: z.string().nullish(),
  pace: z.string().nullish(),
  values: z.array(z.string()).nullish(),
  observations,
});

/** An identity in YAML: a global or a session file, with the observations at the top or under `identity`. */
const fileSchema = z.object({
  last_updated: time.optional(),
  observation_count: z.int().optional(),
  turn_count: z.int().optional(),
  observations,
  identity: identitySchema.nullish(),
  global_identity: identitySchema.nullish(),
  context_overrides: identityFileSchema.shape.context_overrides,
  identity_history: z
    .array(
      z.object({
        date: time,
        observation_count: z.int().default(0),
        prompt: text(LIMITS.guideCharacters),
        delta: z.string().optional(),
      }),
    )
    .nullish(),
  /** Several people, by name. */
  identities: z.record(z.string().max(40), identitySchema).nullish(),
});
type ImportedFile = z.infer<typeof fileSchema>;

export async function importIdentity(person: Person, path: string, yaml: string): Promise<string[]> {
  const parsed = parseFile(path, (await redact(yaml)).text, YAML_FORMAT);
  refuseNewerVersion(path, parsed, 1);
  const file = validate(path, fileSchema, parsed);
  const hasOwnPart =
    file.identity ?? file.global_identity ?? file.observations ?? file.context_overrides ?? file.identity_history;
  if (!hasOwnPart && !file.identities)
    throw refusal(`${path}: it has no identity, observations or context_overrides to import.`);

  const reports = hasOwnPart ? [`Imported ${await importOne(person, file)}.`] : [];
  for (const [typed, identity] of Object.entries(file.identities ?? {})) {
    const name = await person.users.add(typed);
    const other = await openPerson(person, name);
    reports.push(
      `Imported for ${name}: ${await importOne(other, { identity }).finally(() => other.close())}. /user ${name} switches.`,
    );
  }
  return reports;
}

async function importOne(person: Person, file: ImportedFile): Promise<string> {
  const { identity } = person.knowledge;
  const source = file.identity ?? file.global_identity ?? {};
  const { prompt, tone, pace, values } = source;
  const updated = file.last_updated ?? person.clock.now().toISOString();
  const isUsable = (source.confidence ?? 1) >= MIN_CONFIDENCE;

  const evidence = [...(file.observations ?? []), ...(source.observations ?? [])].map(
    ({ timestamp, observation, confidence }): StoredObservation => {
      const id = derivedId(IMPORTED, timestamp ?? '', observation);
      const preference = mentionedStyles(observation)[0] ?? { trait: 'other', value: observation };
      return {
        ...preference,
        id,
        turn: id,
        session: IMPORTED,
        at: timestamp ?? updated,
        mode: 'general',
        source: 'inferred',
        confidence,
        quote: observation,
      };
    },
  );
  await updateOwn(person, (own) => {
    const described = Object.entries({ prompt: isUsable ? prompt : undefined, tone, pace, values }).filter(
      ([, value]) => value,
    );
    const merged =
      described.length > 0 ? { ...own, identity: { ...own.identity, ...Object.fromEntries(described) } } : own;
    return file.context_overrides ? withModes(merged, file.context_overrides) : merged;
  });
  const added = await identity.add('global', evidence);

  const version = (guide: string, details: Partial<Version>): Omit<Version, 'number'> => ({
    ...{
      at: updated,
      guide,
      author: 'user',
      traits: [],
      tone: '',
      pace: '',
      values: [],
      confidence: 1,
      observationCount: 0,
    },
    ...details,
  });
  const versions = (file.identity_history ?? []).map((past) =>
    version(past.prompt, { at: past.date, observationCount: past.observation_count, note: past.delta ?? 'Imported' }),
  );
  if (prompt) {
    const note = file.turn_count === undefined ? 'Imported' : `Imported, after ${count(file.turn_count, 'turn')}`;
    const profile = { tone: tone ?? '', pace: pace ?? '', values: values ?? [], confidence: source.confidence ?? 1 };
    versions.push(version(prompt, { ...profile, observationCount: file.observation_count ?? evidence.length, note }));
  }
  await identity.histories.global.update((history) =>
    versions
      .filter(({ guide }) => !history.versions.some((known) => known.guide === guide))
      .reduce(withVersion, history),
  );

  const guide = isUsable ? 'the guide' : `the guide as a version only (its confidence is below ${MIN_CONFIDENCE})`;
  const modes = Object.keys(file.context_overrides ?? {}).length;
  return [
    ...(prompt ? [guide] : []),
    count(added.length, 'observation'),
    ...(modes > 0 ? [count(modes, 'mode')] : []),
  ].join(', ');
}
