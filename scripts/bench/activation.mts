// Usage: npm run package && npx tsx scripts/bench/activation.mts. Prints the activation times that VS Code reports.
import { runCommand, startWorkbench } from '../../test/support/workbench';

const WINDOWS = 5;

const workbench = await startWorkbench({ settings: {} });
try {
  const milliseconds: number[] = [];
  for (let index = 0; index < WINDOWS; index++) {
    const page = await workbench.open(`project-${index}`);
    await page.locator('.statusbar-item', { hasText: 'Sunwell' }).waitFor();
    await runCommand(page, 'Developer: Show Running Extensions');
    const row = page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Sunwell' });
    milliseconds.push(Number(/(\d+)\s*ms/.exec(await row.locator('.activation-time').innerText())?.[1]));
    await page.close();
  }
  console.log(JSON.stringify({ activationMs: milliseconds }));
} finally {
  await workbench.stop();
}
