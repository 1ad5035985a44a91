import { stat } from 'node:fs/promises';
import { AGENT_TITLES } from '../base/agents';
import { refusal } from '../base/problem';
import { count } from '../base/text';
import type { HistoryFile } from '../histories/format';
import { Places } from '../histories/places';
import { describeFlaws, type FlawKind } from '../histories/status';
import { readTranscript, type Said } from '../histories/transcript';
import type { Uses } from '../knowledge/services';
import { contains } from '../project/project';
import { Intake } from './history-intake';
import { describeMessages } from './import-messages';
import type { Plan, Watch } from './plan';
import { storeIntake } from './store-intake';

type Planning = Uses<'clock' | 'knowledge' | 'settings' | 'workspaces'>;

/** One file of an agent's, which needs no connection. It is read as `sync` reads it, so neither repeats the other. */
export async function planHistory(services: Planning, file: HistoryFile, { signal }: Required<Watch>): Promise<Plan> {
  const { agent } = file.format;
  if (!(await stat(file.path)).isFile()) throw refusal(`${file.path}: it is not a plain file.`);
  const reading = await readTranscript(file, undefined, { signal });
  const { said } = reading;
  const places = new Places((await services.knowledge.connections.read())[agent]?.leftOut);
  const madeIn = await foreignFolder(services, places, said);
  const take = async (active: Planning, keepsApart: boolean, stop: AbortSignal): Promise<Intake> => {
    const intake = await Intake.open(active, { agent, places, fallback: active.workspaces.key, isByHand: true });
    const moved = (one: Said): Said => ({ ...one, folder: undefined, workingFolder: undefined });
    await intake.add(file, madeIn && !keepsApart ? said.map(moved) : said, {}, stop);
    return intake;
  };
  const kinds = [...new Set([...Object.keys(reading.flaws), ...(reading.isTorn ? ['damaged'] : [])])] as FlawKind[];
  const leftOut = ({ left }: Intake): string[] => [
    ...[...left].map(([reason, amount]) => `${reason}: ${amount.toLocaleString('en')}.`),
    ...describeFlaws(agent, [[file.path, kinds]]).map(({ message }) => message),
  ];
  const title = `${count(new Set(said.map(({ chat }) => chat)).size, 'chat')} from ${AGENT_TITLES[agent]}`;
  const preview = await take(services, false, signal);
  const where = `Each chat stays in the archive of its own project until you delete it: ${[...preview.turns.keys()].join(', ')}`;
  return {
    kind: 'messages',
    title,
    madeIn,
    isEmpty: preview.all.length === 0,
    lines: describeMessages(preview.all, [where], leftOut(preview)),
    async carryOut(active, options) {
      for (;;) {
        const basis = await active.knowledge.basis();
        const intake = await take(active, options.keepsApart === true, options.signal);
        const projects = await storeIntake(active, intake, basis);
        if (!projects) continue;
        for (const { archive } of projects) await archive.index.follow(options.signal);
        const others = [...intake.turns.keys()].filter((root) => root !== active.workspaces.key);
        return [
          `Imported ${count(intake.all.length, 'message')} of ${title}, to be learned from.`,
          ...(others.length > 0 ? [`Each chat went into its own project: ${[...intake.turns.keys()].join(', ')}`] : []),
          ...leftOut(intake),
        ];
      }
    },
  };
}

/** The one project of a file from another machine, which is taken to be the open one. */
async function foreignFolder(
  { workspaces }: Planning,
  places: Places,
  said: readonly Said[],
): Promise<string | undefined> {
  const [folder, another] = new Set(said.map((one) => one.folder));
  if (!folder || another || (await places.isLeftOut(folder))) return undefined;
  const { root, isMissing, origins } = await places.projectOf(folder);
  const known = [workspaces.key, ...(await workspaces.others()).map(({ key }) => key)];
  return isMissing && origins.length === 0 && !known.some((key) => contains(key, root)) ? root : undefined;
}
