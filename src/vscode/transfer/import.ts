import * as vscode from 'vscode';
import type { ImportPreview } from '../../app/transfer';
import { IMPORT_EXTENSIONS } from '../../protocol/import-files';
import type { Watch } from '../../transfer/plan';
import { chooseLocalPath, inform, withCancellableProgress } from '../dialogs';
import type { Host } from '../host';

export async function importFile(host: Host): Promise<void> {
  const path = await chooseLocalPath({
    title: 'Import into Sunwell',
    openLabel: 'Import',
    // Elsewhere a dialog that takes folders shows no files. There, one part of an export leads to its folder.
    canSelectFiles: true,
    canSelectFolders: process.platform === 'darwin',
    filters: {
      'An export, chats, instructions, an identity or facts': IMPORT_EXTENSIONS,
      'All files': ['*'],
    },
  });
  if (path) await importPath(host, path);
}

async function importPath(host: Host, path: string): Promise<void> {
  const core = await host.core();
  const preview = await watched('Reading the file', (watch) => core.previewImport(path, watch));
  if (!preview) return;
  if (preview.partOf) {
    const [all, one] = ['All Parts', 'Only This One'];
    const question = 'This file is one part of an export. Import the other parts in its folder too?';
    const pressed = await vscode.window.showInformationMessage(question, { modal: true }, all, one);
    if (pressed === all) return importPath(host, preview.partOf);
    if (!pressed) return;
  }
  if (preview.isEmpty) return inform(preview.lines.join(' '));
  const answer = await ask(preview);
  if (!answer) return;
  const result = await watched('Importing', (watch) => preview.accept({ ...watch, ...answer }));
  if (result) await host.present(result);
  else inform('The import was stopped. Import the same file again to go on from there.');
}

async function ask({ kind, title, lines, madeIn }: ImportPreview): Promise<{ keepsApart: boolean } | undefined> {
  // The user wrote these two for Sunwell, and knows what is in them.
  if (kind === 'facts' || kind === 'identity') return { keepsApart: false };
  const [here, apart] = ['Same Project', 'Different Project'];
  const doubt = madeIn ? ['', `The export was made in ${madeIn}. Is that the project that is open now?`] : [];
  const detail = [...lines, ...doubt].join('\n');
  const pressed = await vscode.window.showInformationMessage(
    `Import ${title}?`,
    { modal: true, detail },
    ...(madeIn ? [here, apart] : ['Import']),
  );
  return pressed ? { keepsApart: pressed === apart } : undefined;
}

function watched<T>(title: string, task: (watch: Watch) => Promise<T>): Promise<T | undefined> {
  return withCancellableProgress(title, (report, signal) => {
    let shown = -1;
    const onProgress = (done: number, total: number): void => {
      const percent = Math.floor((100 * done) / total);
      if (percent > shown) report(`${percent}%`, done / total);
      shown = percent;
    };
    return task({ onProgress, signal });
  });
}
