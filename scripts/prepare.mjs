// npm runs this when it packs the project or installs it from a git URL.
import { build, ensureDependencies } from './setup/project.mjs';
import { main } from './setup/report.mjs';

await main(async () => {
  await ensureDependencies();
  await build();
});
