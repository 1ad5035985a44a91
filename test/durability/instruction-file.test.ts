import { fileOperations } from './file-operations';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { machine, temporaryFolder } from '../support/core';
import { tagger } from '../support/dana';

test("a disk that fills up leaves the user's own AGENTS.md whole", async () => {
  const folder = temporaryFolder();
  const path = join(folder, 'AGENTS.md');
  writeFileSync(path, 'Run the tests first.\n');
  const window = (await machine({ tagger })).open(folder);
  await window.say('keep it short');
  const edit = await window.planInstructions('AGENTS.md', []);
  onTestFinished(() => void (fileOperations.before = undefined));
  fileOperations.before = (name, at) => {
    if (name === 'write-rest' && at.includes('AGENTS.md'))
      throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
  };
  await expect(edit.accept()).rejects.toThrow(/AGENTS\.md.*no space left/);
  expect(readFileSync(path, 'utf8')).toBe('Run the tests first.\n');
});
