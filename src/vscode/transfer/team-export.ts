import * as vscode from 'vscode';
import { refusal } from '../../base/problem';
import { count } from '../../base/text';
import { inform } from '../dialogs';
import type { Host } from '../host';
import { forLabel } from '../plain-text';

const KINDS = { rule: 'rule', decision: 'decision', other: 'fact' };

export async function exportForTeam(host: Host): Promise<void> {
  const core = await host.core();
  const choices = await core.teamChoices();
  const offered = choices.filter(({ isBarred }) => !isBarred);
  if (offered.length === 0)
    throw refusal('There is nothing to export: this project has no rule or decision to pass on.');
  const barred = choices.length - offered.length;
  const chosen = await vscode.window.showQuickPick(
    offered.map(({ id, text, topic, isTicked }) => ({
      id,
      label: forLabel(text),
      description: KINDS[topic],
      picked: isTicked,
    })),
    {
      title: 'What should your teammate get?',
      placeHolder:
        barred > 0
          ? `Left out for a personal detail, a local path or a secret: ${count(barred, 'fact')}`
          : 'Only these words: no chat, no quote and nothing personal',
      canPickMany: true,
      ignoreFocusOut: true,
    },
  );
  if (!chosen?.length) return;
  const [folder] = vscode.workspace.workspaceFolders ?? [];
  const target = await vscode.window.showSaveDialog({
    title: 'Save the rules for your teammate',
    defaultUri: folder && vscode.Uri.joinPath(folder.uri, 'sunwell-team.json'),
    filters: { JSON: ['json'] },
  });
  if (!target) return;
  await vscode.workspace.fs.writeFile(target, Buffer.from(`${await core.exportForTeam(chosen.map(({ id }) => id))}\n`));
  await vscode.window.showTextDocument(target);
  inform('Your teammate opens the project, runs Sunwell: Import and chooses this file.');
}
