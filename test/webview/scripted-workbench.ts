import { afterAll } from 'vitest';
import { scriptedOllama } from '../support/scripted-ollama';
import { startWorkbench } from '../support/workbench';

/** A workbench with room for the webviews, over a scripted Ollama. Both stop when the file's tests are over. */
export async function scriptedWorkbench() {
  const ollama = await scriptedOllama();
  const chatModels = ['small', 'fast', 'big:cloud'].map((name) => ({ name, parameters: 2e9 }));
  ollama.models = [...chatModels, { name: 'all-minilm', isEmbedder: true }];
  /** The coming replies, in order. */
  const script = [];
  ollama.reply = () => script.shift() ?? 'Noted.';
  const workbench = await startWorkbench({
    settings: {
      'sunwell.host': ollama.host,
      'sunwell.model': 'small',
      'sunwell.extractionModel': 'small',
      'workbench.secondarySideBar.defaultVisibility': 'hidden',
    },
  });
  afterAll(() => workbench.stop().finally(() => ollama.stop()));
  return { ollama, script, workbench, page: await workbench.open('project') };
}

export const failingReply = (error: string) => ({ raw: (response) => response.end(`${JSON.stringify({ error })}\n`) });

export const endlessReply = (content: string) => ({
  raw: (response) => response.write(`${JSON.stringify({ message: { content }, done: false })}\n`),
});
