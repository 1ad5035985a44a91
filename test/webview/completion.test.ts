import { expect, it } from 'vitest';
import { COMMANDS } from '../../src/protocol/commands';
import { completionsFor } from '../../src/webview/chat/completion';

const namesFor = (draft) => completionsFor(draft).map(({ name }) => name);

it.each([
  ['/me', ['memories']],
  ['/BRAIN', ['brainstorm']],
  ['/pau', ['identity pause']],
  ['/identity res', ['identity resume', 'identity restore']],
  ['/identity ', []],
  ['/review this', []],
  ['/usr/bin', []],
  ['and/or', []],
])('completes %j to %j', (draft, names) => {
  expect(namesFor(draft)).toEqual(names);
});

it('lists every command after a slash', () => {
  expect(namesFor('/')).toHaveLength(COMMANDS.length);
});

it('puts a command that is typed in full first, so that Enter sends it', () => {
  for (const { name } of COMMANDS) expect(namesFor(`/${name}`)[0]).toBe(name);
});
