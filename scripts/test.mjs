// Usage: npm test [-- [STAGE...] [--filter PART_OF_A_FILE_NAME]]
import { parseArgs } from 'node:util';
import { cachePath } from './setup/paths.mjs';
import { ensureDependencies } from './setup/project.mjs';
import { announce, explain, main, SetupError } from './setup/report.mjs';

await main(async () => {
  const { values, positionals } = parseArgs({ options: { filter: { type: 'string' } }, allowPositionals: true });
  await ensureDependencies();
  const { STAGES, stopServices } = await import('./test/stages.mjs');

  const unknown = positionals.find((name) => !Object.hasOwn(STAGES, name));
  if (unknown)
    throw new SetupError(`There is no stage "${unknown}". The stages are ${Object.keys(STAGES).join(', ')}.`);

  process.env.SUNWELL_CACHE = cachePath('sunwell');
  const results = [];
  for (const name of positionals.length > 0 ? positionals : Object.keys(STAGES)) {
    results.push(await runStage(name, () => STAGES[name](values)));
  }
  await stopServices();
  summarise(results);
});

/** A stage that counts no tests of its own is one check. A failure does not stop the later stages. */
async function runStage(name, stage) {
  announce(`Stage: ${name}`);
  const started = Date.now();
  let result;
  try {
    result = (await stage()) ?? { passed: 1, failures: [] };
  } catch (error) {
    console.error(explain(error));
    result = { passed: 0, failures: [error.message] };
  }
  return { name, seconds: Math.round((Date.now() - started) / 1000), ...result };
}

function summarise(results) {
  announce('Summary');
  for (const { name, seconds, passed, failures } of results) {
    console.log(`  ${failures.length > 0 ? '✗' : '✓'} ${name.padEnd(10)} ${passed} ok in ${seconds} s`);
    for (const failure of failures) console.log(`      ${failure}`);
  }
  const passed = results.reduce((sum, result) => sum + result.passed, 0);
  const failed = results.flatMap((result) => result.failures).length;
  console.log(`\n${passed} passed, ${failed} failed`);
  process.exitCode = failed > 0 ? 1 : 0;
}
