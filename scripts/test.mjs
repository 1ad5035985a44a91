// Usage: npm test [-- [STAGE...] [--filter PART_OF_A_FILE_NAME]]
import { parseArgs } from 'node:util';
import { ensureDependencies } from './setup/project.mjs';
import { announce, explain, holdingOutput, main, print, SetupError } from './setup/report.mjs';

await main(async () => {
  const { values, positionals } = parseArgs({ options: { filter: { type: 'string' } }, allowPositionals: true });
  await ensureDependencies();
  const { DOWNLOADS, SIDE_BY_SIDE, STAGES } = await import('./test/stages.mjs');
  const { stopServices } = await import('./test/services.mjs');

  const unknown = positionals.find((name) => !Object.hasOwn(STAGES, name));
  if (unknown)
    throw new SetupError(`There is no stage "${unknown}". The stages are ${Object.keys(STAGES).join(', ')}.`);

  const chosen = positionals.length > 0 ? [...new Set(positionals)] : Object.keys(STAGES);
  const results = new Map();
  const run = async (name) => results.set(name, await runStage(name, () => STAGES[name](values)));

  // A download that fails is reported by each stage that needs it.
  const downloads = Promise.allSettled(chosen.flatMap((name) => DOWNLOADS[name] ?? []).map((start) => start()));
  const sideBySide = SIDE_BY_SIDE.filter((name) => chosen.includes(name));
  if (sideBySide.length > 1) {
    announce(`Running ${sideBySide.join(', ')}, two at a time. Each prints its output when it ends.`);
    await twoAtATime(sideBySide, (name) => holdingOutput(() => run(name)));
  }
  for (const name of chosen) if (!results.has(name)) await run(name);
  await downloads;
  await stopServices();
  summarise(chosen.map((name) => results.get(name)));
});

async function twoAtATime(items, task) {
  const waiting = [...items];
  const work = async () => {
    while (waiting.length > 0) await task(waiting.shift());
  };
  await Promise.all([work(), work()]);
}

/** A stage that counts no tests of its own is one check. A failure does not stop the later stages. */
async function runStage(name, stage) {
  announce(`Stage: ${name}`);
  const started = Date.now();
  let result;
  try {
    result = (await stage()) ?? { passed: 1, failures: [] };
  } catch (error) {
    print(`${explain(error)}\n`);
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
