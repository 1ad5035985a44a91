import * as vscode from 'vscode';
import type { Sunwell } from '../../app/api';
import { count } from '../../base/text';
import { confirm, inform } from '../dialogs';
import type { Host } from '../host';
import { forLabel, forNotification } from '../plain-text';

export async function linkProject(host: Host): Promise<void> {
  const core = await host.core();
  const items = (await core.earlierProjects()).map(({ project, facts, chats }) => ({
    project,
    label: forLabel(project),
    description: `${count(facts, 'fact')}, ${count(chats, 'chat')}`,
  }));
  if (items.length === 0)
    return inform('Sunwell remembers no other project. On a new machine, import your export first.');
  const chosen = await vscode.window.showQuickPick(items, { title: 'Where was this project before?' });
  if (chosen) await confirmAndLink(core, chosen.project);
}

export async function offerLink(host: Host): Promise<void> {
  const core = await host.core();
  // What keeps the register from being read is reported by the chat and the sidebar.
  const offer = await core.linkOffer().catch(() => undefined);
  if (!offer) return;
  const question = forNotification(`${offer.message} Link the two?`);
  const answer = await vscode.window.showInformationMessage(question, 'Link', 'Keep Apart');
  if (answer === 'Link') await confirmAndLink(core, offer.project);
  if (answer === 'Keep Apart') await core.keepClonesApart();
}

async function confirmAndLink(core: Sunwell, project: string): Promise<void> {
  const detail = `This project and ${project} will share one memory, with all that either has now. They cannot be parted again.`;
  if (!(await confirm('Link the two projects?', detail, 'Link'))) return;
  await core.linkProject(project);
  inform(`This project now has the memory of ${project}.`);
}
