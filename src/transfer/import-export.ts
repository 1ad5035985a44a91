import { count } from '../base/text';
import type { Scope } from '../base/vocabulary';
import { DEFAULT_SOUL_TEXT } from '../character/soul';
import { updateOwn } from '../knowledge/identity-editing';
import type { Uses } from '../knowledge/services';
import { NO_FOLDER } from '../project/workspaces';
import { respell } from '../storage/letter-case';
import { refuseNewerVersion, validate } from '../storage/validation';
import { withModes } from '../style/modes';
import type { History } from '../style/versions';
import { type Export, exportSchema } from './export';
import { importedIds, markImported } from './import-queue';
import { inScope, type Lists } from './lists';
import type { ImportOptions, Plan, Watch } from './plan';
import {
  type Added,
  chatsIn,
  inProject,
  isEmptyProject,
  mergeProject,
  mergeScope,
  type ProjectData,
} from './project-data';

const MOST_PROJECTS_SHOWN = 10;

export function planExport({ workspaces: { key } }: Uses<'workspaces'>, path: string, written: unknown): Plan {
  const parsed = respell(written, exportSchema);
  refuseNewerVersion(path, parsed, 1);
  const data = validate(path, exportSchema, parsed);
  const projects = projectsOf(data);
  const global = scopeOf(data, 'global');
  const isInDoubt = data.project !== key && !isEmptyProject(projects[0]) && !hasItsOwnPlace(data, key);
  const filled = projects.filter((project) => !isEmptyProject(project));
  return {
    kind: 'export',
    title: `Sunwell's export of ${data.exportedAt.slice(0, 10)}`,
    lines: [
      `Everywhere: ${count(global.facts.length, 'fact')}, ${count(global.observations.length, 'observation')}${data.soul ? ', SOUL.md' : ''}.`,
      ...filled
        .slice(0, MOST_PROJECTS_SHOWN)
        .map(
          ({ project = 'This project', facts, ...chats }) =>
            `${project}: ${count(facts.length, 'fact')}, ${count(chatsIn(chats), 'chat')}.`,
        ),
      ...(filled.length > MOST_PROJECTS_SHOWN
        ? [`And ${count(filled.length - MOST_PROJECTS_SHOWN, 'more project')}.`]
        : []),
      'Nothing that is here is overwritten.',
    ],
    madeIn: isInDoubt ? data.project : undefined,
    carryOut: async (services, options) =>
      importExport(inProject(services, await services.workspaces.current()), data, options),
  };
}

async function importExport(
  services: Uses<'clock' | 'device' | 'knowledge' | 'name' | 'souls' | 'workspaces'>,
  data: Export,
  options: ImportOptions & Required<Watch>,
): Promise<string[]> {
  const { knowledge, workspaces } = services;
  // First, because it names the persona.
  const aboutSoul = await importSoul(services, data.soul);
  const parts = [await mergeScope(knowledge, 'global', scopeOf(data, 'global'))];
  // What the user has written on this machine stays.
  if (data.identity.identity ?? data.identity.context_overrides) {
    await updateOwn(services, (own) =>
      withModes({ ...data.identity, identity: own.identity ?? data.identity.identity }, own.context_overrides ?? {}),
    );
  }

  const known = await importedIds(knowledge);
  const projects = projectsOf(data);
  const goesHere = !options.keepsApart && !hasItsOwnPlace(data, workspaces.key);
  let elsewhere = 0;
  for (const [index, project] of projects.entries()) {
    options.onProgress(index, projects.length);
    options.signal.throwIfAborted();
    const key = index === 0 && goesHere ? workspaces.key : (project.project ?? workspaces.key);
    const target = key === workspaces.key ? services : inProject(services, await workspaces.folderOf(key));
    const waiting = project.waiting.filter(({ id }) => !known.has(id));
    const archived = project.archived.filter(({ id }) => !known.has(id));
    const added = await mergeProject(target, { ...project, waiting, archived }, data.persona);
    if (target !== services && added.facts + added.observations + added.chats > 0) elsewhere++;
    parts.push(added);
  }
  await markImported(knowledge, data.imported);

  const total = (what: Exclude<keyof Added, 'notes'>): number => parts.reduce((sum, part) => sum + part[what], 0);
  return [
    `Imported ${count(total('facts'), 'fact')}, ${count(total('observations'), 'observation')} and ${count(total('chats'), 'chat')}.`,
    ...(total('forgotten') > 0
      ? [
          `Left out ${count(total('forgotten'), 'fact or wish', 'facts or wishes')} that you have forgotten or removed here.`,
        ]
      : []),
    ...(elsewhere > 0
      ? [
          `That includes ${count(elsewhere, 'other project')}. One that has a new path here must be linked to its memory.`,
        ]
      : []),
    ...aboutSoul,
    ...parts.flatMap(({ notes }) => notes),
  ];
}

/** The project that was open at the export cannot be meant for this window, if that has none or is another of them. */
function hasItsOwnPlace({ project, projects }: Export, open: string): boolean {
  return project !== undefined && (open === NO_FOLDER || projects.some((other) => other.project === open));
}

type Project = ProjectData & { project?: string };

function projectsOf(data: Export): [Project, ...Project[]] {
  const { project, persona, sessions, waiting, archived, dismissedHabits, isolated } = data;
  return [
    { project, ...scopeOf(data, 'workspace'), persona, sessions, waiting, archived, dismissedHabits, isolated },
    ...data.projects,
  ];
}

function scopeOf(data: Export, scope: Scope): Lists & { history: History } {
  return { ...inScope(scope, data), history: data.histories[scope] };
}

async function importSoul({ souls }: Uses<'souls'>, soul: string | undefined): Promise<string[]> {
  if (!soul?.trim()) return [];
  const own = await souls.ownText();
  if (own === soul) return [];
  if (own !== DEFAULT_SOUL_TEXT) return ['Your SOUL.md here differs from the one in the export, and stays as it is.'];
  await souls.replaceOwn(own, soul);
  return ['Imported SOUL.md.'];
}
