import { z } from 'zod';
import { LIMITS } from '../base/limits';
import { count } from '../base/text';
import { type Scope, SCOPES, scopeSchema } from '../base/vocabulary';
import { assess, exemplarOf, isNearDuplicate } from '../character/admission';
import { auditEntrySchema, naming, trailOf } from '../character/audit';
import { chatScoresSchema, type Entity, entitySchema, type Exemplar, exemplarSchema } from '../character/exemplar';
import { shareablePart } from '../character/self-reference';
import type { Soul } from '../character/soul';
import { isWitnessed } from '../character/verification';
import type { Uses } from '../knowledge/services';
import { addExemplars } from '../persona/commit-exemplars';
import { changePersona, entityOf, type PersonaInForce } from '../persona/persona-in-force';

export const personaExportSchema = z.object({
  entity: entitySchema,
  exemplars: z.array(exemplarSchema.extend({ scope: scopeSchema })),
  chats: z.array(chatScoresSchema.omit({ workspace: true })),
  audit: z.array(auditEntrySchema).readonly(),
});
export type PersonaExport = z.infer<typeof personaExportSchema>;

export async function exportPersona({ knowledge: { persona } }: Uses<'knowledge'>): Promise<PersonaExport | undefined> {
  const entity = await persona.entity();
  if (!entity) return undefined;
  const exemplars: PersonaExport['exemplars'] = [];
  for (const scope of SCOPES) exemplars.push(...(await persona.exemplars(scope)).map((one) => ({ ...one, scope })));
  const chats = (await persona.chats())
    .filter(({ workspace }) => workspace === persona.workspace)
    .map(({ session, at, replies }) => ({ session, at, replies }));
  return { entity, exemplars, chats, audit: await persona.audit.read() };
}

/** Binds an export's exemplars to this entity, unsigned and so unused until the user confirms them. Gives a report. */
export async function importPersona(
  services: Uses<'clock' | 'device' | 'knowledge' | 'souls'>,
  data: PersonaExport,
): Promise<string[]> {
  const store = services.knowledge.persona;
  await changePersona(services, (persona) => adoptEntity(services, persona, data));
  return changePersona(services, async (persona) => {
    const entity = await entityOf(services, persona);
    const { withdrawn } = persona.trail;
    await store.changeEntity(({ answered }) => ({ answered: [...new Set([...answered, ...data.entity.answered])] }));
    await store.changeChats((chats) => [
      ...chats,
      ...data.chats
        .filter(({ session }) => !chats.some((known) => known.session === session))
        .map((chat) => ({ ...chat, workspace: store.workspace })),
    ]);
    const removals = [...trailOf(data.audit).withdrawn].filter(([subject]) => !withdrawn.has(subject));
    const isKept = (id: string): boolean => persona.exemplars.some(({ exemplar }) => exemplar.exemplar_id === id);
    await store.record(
      removals.filter(([id]) => !isKept(id)).map(([subject, action]) => ({ action, subject })),
      services.clock.now(),
    );

    const [imported, refused] = [new Set<string>(), new Set<string>()];
    for (const scope of SCOPES) {
      const library = [...(await store.exemplars(scope))];
      const known = library.length;
      for (const one of data.exemplars.filter((exemplar) => exemplar.scope === scope).slice(0, 2 * LIMITS.exemplars)) {
        const id = one.exemplar_id;
        if (
          withdrawn.has(id) ||
          trailOf(data.audit).withdrawn.has(id) ||
          library.some(({ exemplar_id }) => exemplar_id === id)
        )
          continue;
        if (!isSound(one, scope, data.entity, persona.soul)) refused.add(id);
        else if (!isNearDuplicate(one, library))
          library.push(
            exemplarSchema.parse({ ...one, entity_lct: entity.lct, witnesses: [], signatures: [], is_imported: true }),
          );
      }
      for (const { exemplar_id } of library.slice(known)) imported.add(exemplar_id);
      if (library.length > known) await addExemplars(services, scope, library.slice(known), 'import');
    }
    return [
      ...(imported.size > 0
        ? [
            `Imported ${count(imported.size, 'exemplar')}, to be used once you confirm with /persona sign in the editor.`,
          ]
        : []),
      ...(refused.size > 0 ? [`Left out ${count(refused.size, 'exemplar')}: altered, or not fit to be one.`] : []),
    ];
  });
}

/** A machine with no persona yet goes on with the export's, under its id and with its trail. An import never renames. */
async function adoptEntity(
  { knowledge, device }: Uses<'device' | 'knowledge'>,
  own: PersonaInForce,
  data: PersonaExport,
): Promise<void> {
  const { brokenAt, name } = trailOf(data.audit);
  const isNew = !own.entity && own.trail.entries.length === 0;
  if (!isNew || brokenAt || name !== naming({ ...data.entity, name: own.name }).subject) return;
  await knowledge.persona.adopt({ ...data.entity, name: own.name, witnesses: {} }, data.audit);
  // This device may have known a longer trail, before an erase.
  await device?.setAnchor(data.entity.lct, data.audit.at(-1)?.hash ?? '');
}

/** The export brings its own keys, so a signature shows only that nothing was changed. The text is judged again too. */
function isSound(exemplar: Exemplar, scope: Scope, entity: Entity, soul: Soul): boolean {
  const { text, identity_name: name, self_reference_snippet: snippet } = exemplar;
  if (exemplar.entity_lct !== entity.lct || (exemplar.witnesses.length > 0 && !isWitnessed(exemplar, entity)))
    return false;
  if (scope === 'global')
    return text === snippet && text.length <= LIMITS.factCharacters && shareablePart(text, name) === text;
  const origin = { session: '', turn: '', index: 0, at: exemplar.timestamp };
  const again = exemplarOf(text, assess({ text, earlier: [] }, { ...soul, name }, 'natural'), origin, entity);
  return again?.self_reference_snippet === snippet;
}
