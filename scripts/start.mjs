// Usage: npm start [-- [--model NAME] [FOLDER]]
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build, ensureDependencies, packageExtension } from './setup/project.mjs';
import { main } from './setup/report.mjs';

await main(async () => {
  const { values, positionals } = parseArgs({ options: { model: { type: 'string' } }, allowPositionals: true });
  await ensureDependencies();
  await build();
  await packageExtension();

  // These need node_modules.
  const { EMBEDDING_MODEL, ensureModel } = await import('./setup/models.mjs');
  const { chooseModel, findOrStartOllama } = await import('./start/ollama.mjs');
  const { openEditor } = await import('./start/editor.mjs');

  const { host, stop } = await findOrStartOllama();
  const model = values.model ?? (await chooseModel(host));
  await ensureModel(host, model);
  await ensureModel(host, EMBEDDING_MODEL);

  const settings = {
    'sunwell.host': host,
    'sunwell.model': model,
    'sunwell.extractionModel': model,
    'sunwell.embeddingModel': EMBEDDING_MODEL,
  };
  await openEditor(
    settings,
    positionals.map((folder) => resolve(process.env.INIT_CWD ?? '.', folder)),
  );
  await stop?.();
});
