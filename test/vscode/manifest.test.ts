import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { derivedFiles, inRepository } from '../../scripts/manifest';
import { settingsSchema } from '../../src/base/settings';
import { COMMANDS, idOf } from '../../src/protocol/commands';

const read = (path) => JSON.parse(readFileSync(inRepository(path), 'utf8'));
const manifest = read('package.json');
const { chatParticipants, commands, configuration } = manifest.contributes;

test('package.json and the identity schema are in step with the source', async () => {
  for (const [path, content] of Object.entries(await derivedFiles())) {
    expect(read(path), `${path} is out of step. Run "npm run manifest".`).toEqual(content);
  }
});

test.each(COMMANDS)('/$name is in the palette and in the participant', ({ name, title }) => {
  expect(commands).toContainEqual({ command: `sunwell.${idOf(name)}`, title, category: 'Sunwell' });
  expect(chatParticipants[0].commands.map((command) => command.name)).toContain(name.split(' ')[0]);
});

test.each(Object.entries(settingsSchema.parse({})))('a workspace cannot set sunwell.%s', (name, value) => {
  expect(configuration.properties[`sunwell.${name}`]).toMatchObject({ scope: 'application', default: value });
});

test('every file and command that the manifest names exists', () => {
  const text = JSON.stringify(manifest);
  const files = text.match(/media\/[\w./-]+/g);
  expect(files).toContain('media/icon.png');
  expect(files.filter((file) => !existsSync(inRepository(file)))).toEqual([]);

  const named = [...text.matchAll(/command"?:"?(sunwell[\w.]+)/gi)].map(([, id]) => id);
  expect(new Set(named)).toEqual(new Set(commands.map(({ command }) => command)));
});
