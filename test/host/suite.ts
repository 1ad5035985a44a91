import { writeFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { assistantTests } from './assistant-tests';
import { extensionTests } from './extension-tests';
import { participantTests } from './participant-tests';

/** The extension host calls this. The result also goes to a file, because code-server reports no exit code. */
export async function run(): Promise<void> {
  const tests = Object.entries({ ...extensionTests, ...participantTests, ...assistantTests });
  const failures: string[] = [];
  for (const [name, test] of tests) {
    try {
      await test();
    } catch (error) {
      failures.push(`${name}: ${error instanceof Error ? error.stack : String(error)}`);
    }
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  }
  const result = { passed: tests.length - failures.length, failed: failures.length, failures };
  await writeFile(process.env.SUNWELL_TEST_RESULT!, JSON.stringify(result));
  if (failures.length > 0) throw new Error(failures.join('\n'));
}
