import { AGENTS } from '../../base/agents';
import { type Problem, problemOf } from '../../base/problem';
import { count } from '../../base/text';
import { currentIdentity } from '../../knowledge/view';
import { isRecheckOffered } from '../../learning/recheck';
import type { ModeStatus, PersonaView, SidebarView } from '../../protocol/views';
import { defineModes } from '../../style/modes';
import { placedVersions } from '../../style/restoration';
import { resolveStyle } from '../../style/style';
import type { Person } from '../person';
import { agendaRows } from './agenda';
import { givenRows } from './given';
import { healthOf } from './health';
import { modeView, versionRow } from './identity';
import { inbox } from './memories';
import { personaView } from './persona';

export async function sidebarOf(person: Person): Promise<SidebarView> {
  const now = person.clock.now();
  const damage: Problem[] = [];
  const identity = await currentIdentity(person, (error) => damage.push(problemOf(error)));
  const modes = defineModes([identity.own]);
  for (const { name } of modes.filter((mode) => person.triggers.isTooSlow(mode))) {
    damage.push({
      kind: 'input',
      message: `The trigger of the mode ${name} takes too long to match, so it is not used. Simplify it.`,
    });
  }
  const agenda = await agendaRows(person).catch((error: unknown) => (damage.push(problemOf(error)), []));
  await person.souls.inForce((error) => damage.push(problemOf(error)));
  const persona = await personaView(person).catch((error: unknown) => void damage.push(problemOf(error)));
  damage.push(...tamperingIn(persona));
  const connections = await person.knowledge.connections
    .read()
    .catch((error: unknown) => void damage.push(problemOf(error)));
  const { active, all } = await person.users.file.read();
  return {
    health: await healthOf(person, damage),
    users: { active, all },
    hasWorkspace: person.hasWorkspace,
    isIsolated: person.knowledge.isIsolated,
    mode: person.chats.status,
    modes: modes.map(({ name }) => modeView(resolveStyle(identity, name, now), now)),
    profile: resolveStyle(identity, 'general', now).profile,
    // A file that cannot be read is already among the health's problems.
    inbox: await inbox(person).catch(() => []),
    offersRecheck: await isRecheckOffered(person.knowledge).catch(() => false),
    agenda,
    versions: placedVersions(identity, now).map((version) =>
      versionRow(person.knowledge.isIsolated ? { ...version, scope: 'workspace' } : version, now),
    ),
    persona,
    given: await givenRows(person).catch(() => []),
    consents: [...(await person.knowledge.privacy.read()).consents],
    connected: AGENTS.filter((agent) => connections?.[agent]),
  };
}

/** In the header, since the persona's own section is mostly closed. */
function tamperingIn(persona: PersonaView | undefined): Problem[] {
  const altered = persona?.exemplars.filter(({ status }) => status === 'altered').length;
  const messages = [
    altered && `${count(altered, 'exemplar was', 'exemplars were')} changed outside Sunwell, and set aside.`,
    persona?.audit.flaw,
  ];
  const fix = { kind: 'command', label: 'Check the Audit Trail', command: '/persona audit' } as const;
  return messages.flatMap((message) => (message ? { kind: 'storage', message, fix } : []));
}

/** For when not even the user or the workspace can be told. */
export function blockedSidebar(problem: Problem, mode: ModeStatus): SidebarView {
  return {
    health: { state: 'blocked', summary: 'Sunwell cannot open its storage', pending: 0, problems: [problem] },
    users: { active: '', all: [] },
    hasWorkspace: false,
    isIsolated: false,
    mode,
    modes: [],
    profile: { tone: '', pace: '', values: [], confidence: 0 },
    inbox: [],
    agenda: [],
    versions: [],
    given: [],
    consents: [],
    connected: [],
  };
}
