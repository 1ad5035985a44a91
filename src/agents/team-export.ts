import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { refusal } from '../base/problem';
import { redact } from '../base/redaction';
import { byIds } from '../base/short-ids';
import { namesIn } from '../base/terms';
import { shorten, words } from '../base/text';
import { byImportance } from '../facts/fact';
import type { Uses } from '../knowledge/services';
import { type Outlet, THIS_MACHINE } from '../knowledge/view';
import type { SharedStatement } from '../transfer/block-text';
import { HOLDS_A_SECRET } from '../transfer/left-out';
import { isAboutItsAuthor, LIST_NAMES, sharedStatementOf, TEAM_FORMAT, type TeamExport } from '../transfer/sharing';
import { personalIn } from './instructions';
import { openUnticked } from './unticked';

export interface TeamChoice extends SharedStatement {
  id: string;
  isTicked: boolean;
  /** Why it starts unticked, or cannot be ticked. */
  reason?: string;
  isBarred: boolean;
}

type Exporter = Uses<'project' | 'workspaces'> & { outlet: Outlet };

const MACHINE_PATH =
  /(?<![\w.*}/-])(?:\/(?:home|Users|root|mnt|media|Volumes|tmp|private|var\/folders)\/[\w.]|~\w*[\\/]|[A-Za-z]:[\\/]\w|\\\\[\w.]+\\|file:\/\/)/;

/** This project's facts, of which the rules and decisions start ticked. No global one is among them. */
export async function teamChoices({ outlet, project, workspaces }: Exporter): Promise<TeamChoice[]> {
  const view = await outlet.viewFor(THIS_MACHINE);
  const all = await view.facts();
  const isPersonal = personalIn(view);
  const unticked = new Set(Object.values((await openUnticked(outlet.folders.workspace).read()).files).flat());
  const ownNames = all
    .filter(({ topic }) => topic === 'name')
    .flatMap(({ text }) => namesIn(text).flatMap(words))
    .filter((name) => name !== 'user');
  const roots = [workspaces.key, ...project.folders()].filter((root) => isAbsolute(root));
  const facts = all.filter(({ scope }) => scope === 'workspace').sort(byImportance);
  return Promise.all(
    facts.map(async (fact): Promise<TeamChoice> => {
      const { id } = fact;
      const { text: written, topic } = sharedStatementOf(fact);
      const text = fromRoot(written, workspaces.key);
      const isAboutUser =
        isPersonal(fact) || isAboutItsAuthor(text) || words(text).some((word) => ownNames.includes(word));
      const barring = await whyBarred(text, isAboutUser, [...roots, homedir()]);
      const doubt = topic === 'other' ? 'it is neither a rule nor a decision' : undefined;
      const reason = barring ?? doubt ?? (unticked.has(id) ? 'you kept it out of an instruction file' : undefined);
      return { id, text, topic, isTicked: !reason, reason, isBarred: barring !== undefined };
    }),
  );
}

async function whyBarred(text: string, isAboutUser: boolean, folders: readonly string[]): Promise<string | undefined> {
  if ((await redact(text)).secrets.length > 0) return HOLDS_A_SECRET;
  // A container's project may be /app, which is also the end of many a path within it.
  const isNamed = (folder: string): boolean =>
    /[\\/].+[\\/]/.test(folder) && text.toLowerCase().includes(folder.toLowerCase());
  if (MACHINE_PATH.test(text) || folders.some(isNamed)) return 'it has a path of this machine';
  return isAboutUser ? 'it is personal' : undefined;
}

/** A full path within the project, written from its root. */
function fromRoot(text: string, root: string): string {
  const pattern = root.replace(/[$()*+.?[\]^{|}]/g, '\\$&').replace(/[\\/](?![$()*+.?[\]^{|}])/g, '[\\\\/]');
  return text.replace(new RegExp(String.raw`(?<![\w./\\-])${pattern}[\\/](?=[\w.*])`, 'gi'), '');
}

export async function teamExport(exporter: Exporter, ids: readonly string[]): Promise<TeamExport> {
  const chosen = byIds(await teamChoices(exporter), ids, 'fact of this project');
  const barred = chosen.find(({ isBarred }) => isBarred);
  if (barred) throw refusal(`“${shorten(barred.text, 60)}” cannot go to a teammate, since ${barred.reason}.`);
  if (chosen.length === 0)
    throw refusal('There is nothing to export: this project has no rule or decision to pass on.');
  const exported: TeamExport = { format: TEAM_FORMAT, version: 1, rules: [], decisions: [], facts: [] };
  // In one order, so that the file changes only where the rules do.
  for (const { text, topic } of chosen.toSorted((a, b) => a.text.localeCompare(b.text, 'en')))
    exported[LIST_NAMES[topic]].push(text);
  return exported;
}
