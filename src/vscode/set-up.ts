import * as vscode from 'vscode';
import type { Problem } from '../base/problem';
import { chooseLocalPath, inform } from './dialogs';
import type { Host } from './host';
import { forNotification } from './plain-text';

const CHOOSE_FOLDER = 'Choose a Folder…';

/** Goes through whatever stands in the way, one problem at a time, until nothing does or the user stops. */
export async function setUp(host: Host): Promise<void> {
  for (;;) {
    const { problems, summary } = (await (await host.core()).sidebar()).health;
    const [problem] = problems;
    if (!problem) return inform(`Sunwell is ready. ${summary}.`);
    if (!(await offerFix(host, problem))) return;
  }
}

/** Chat works without the encoder and the extraction model, so nothing else would bring them up. */
export async function offerLearningParts(host: Host): Promise<void> {
  const offered = new Set<string>();
  for (;;) {
    const { problems } = (await (await host.core()).sidebar()).health;
    const problem = problems.find(
      ({ kind, message }) => ['model-missing', 'encoder-missing'].includes(kind) && !offered.has(message),
    );
    if (!problem) return;
    offered.add(problem.message);
    await offerFix(host, problem);
  }
}

/** True once the encoder is in place. */
export async function chooseEncoderFolder(host: Host): Promise<boolean> {
  const folder = await chooseLocalPath({
    title: 'The folder with model.safetensors and tokenizer.json of all-MiniLM-L6-v2',
    openLabel: 'Use This Folder',
    canSelectFiles: false,
    canSelectFolders: true,
  });
  if (!folder) return false;
  await (await host.core()).useEncoderFrom(folder);
  inform("The tagger's encoder is in place.");
  return true;
}

async function offerFix(host: Host, { kind, message, fix }: Problem): Promise<boolean> {
  const buttons = [...(fix ? [fix.label] : []), ...(kind === 'encoder-missing' ? [CHOOSE_FOLDER] : [])];
  const pressed = await vscode.window.showWarningMessage(forNotification(message), ...buttons);
  if (pressed === CHOOSE_FOLDER) return chooseEncoderFolder(host);
  return pressed !== undefined && fix !== undefined && host.fix(fix);
}
