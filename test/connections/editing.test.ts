import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hookCommand, serverCommand, shellWord } from '../../src/connections/commands';
import { LAST, valueAt } from '../../src/connections/editing';
import { JSON_EDITING } from '../../src/connections/json-editing';
import { TOML_EDITING } from '../../src/connections/toml-editing';

const SERVER = { command: '/bin/sh', args: ['/home/zoë "z"\\/run.sh', 'mcp'] };
const isWithin = (part, whole) =>
  [...whole].reduce((found, sign) => found + Number(sign === part[found]), 0) >= part.length;

function addAndRemove(text) {
  const blanks = {};
  const hooked = JSON_EDITING.add(text, ['hooks', 'Start', LAST], { ours: true }, blanks);
  const added = JSON_EDITING.add(hooked, ['mcpServers', 'sunwell'], SERVER, blanks);
  const data = JSON_EDITING.parse(added);
  expect([data.hooks.Start.at(-1), data.mcpServers.sunwell]).toEqual([{ ours: true }, SERVER]);
  const rest = JSON_EDITING.remove(added, ['hooks', 'Start', data.hooks.Start.length - 1], blanks);
  return { added, removed: JSON_EDITING.remove(rest, ['mcpServers', 'sunwell'], blanks) };
}

describe('JSON', () => {
  test.each([
    '',
    '\n',
    '// only a comment',
    '{}',
    '{ }\n',
    '{\n}\n',
    '{ /* none */ }',
    '{"a":1}',
    '{ "a": 1.50, "b": "\\u00e9" }',
    '{\n  "a": 1 // why  \n  // more\n}\n',
    '{\r\n\t"a": [1,   2],\r\n}',
    '{\n    "hooks": {},\n    "mcpServers": {\n    }\n}',
    '{\n  "hooks": { "Start": [], "Stop": [] },\n  "z": 0\n}',
    '{"hooks": {"Start": [{"theirs": 1} /* , */ , ]}, "mcpServers": {"x": {}}}',
    '{"hooks": 1,\n"hooks": {"Start": [\n// none yet\n]}}',
  ])('what is added to %j comes out again without a trace', (text) => {
    const { added, removed } = addAndRemove(text);
    expect(isWithin(text, added)).toBe(true);
    expect(removed).toBe(text);
  });

  test('the same holds for any layout', () => {
    const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', '\n\n  ', ' // a, "b" }\n', '/* ] */');
    const tokens = fc.constantFrom(
      '{ "a" : 1 }',
      '{ "hooks" : { } , "b" : [ 1 ] , }',
      '{ "mcpServers" : { "x" : { } } , "hooks" : { "Start" : [ 1 , 2 ] } }',
      '{ "hooks" : { "Start" : [ ] } }',
      '{ }',
    );
    fc.assert(
      fc.property(tokens, fc.infiniteStream(gap), (shape, gaps) => {
        const text = ` ${shape} `.replaceAll(' ', () => gaps.next().value);
        expect(addAndRemove(text).removed).toBe(text);
      }),
      { numRuns: 1000, seed: 1 },
    );
  });

  test("an entry takes the file's indentation and line ends", () => {
    const added = JSON_EDITING.add('{\r\n\t"a": 1 // why\r\n}\r\n', ['b', LAST], { c: 2 }, {});
    expect(added).toBe('{\r\n\t"a": 1, // why\r\n\t"b": [\r\n\t\t{\r\n\t\t\t"c": 2\r\n\t\t}\r\n\t]\r\n}\r\n');
  });

  test('what the user has added since stays', () => {
    const remove = (text) => JSON_EDITING.remove(text, ['hooks', 'Start', 0], {});
    expect(remove('{\n  "hooks": {\n    "Start": [\n      1,\n      2\n    ]\n  }\n}')).toBe(
      '{\n  "hooks": {\n    "Start": [\n      2\n    ]\n  }\n}',
    );
    expect(remove('{\n  "a": 0, // why\n  "hooks": { "Start": [1] }, "b": 2\n}')).toBe(
      '{\n  "a": 0, // why\n   "b": 2\n}',
    );
    expect(remove('{"hooks": {"Start": [1 /* mine */]}}')).toBe('{"hooks": {"Start": [ /* mine */]}}');
  });
});

describe('TOML', () => {
  const at = ['mcp_servers', 'sunwell'];

  test.each([
    '',
    '\n\n',
    'a = 1',
    '# a comment\r\na = 1  \r\n\r\n',
    'text = """\n[mcp_servers.sunwell]\n"""\n',
    '[mcp_servers.other]\ncommand = "x" # why\n\n# the end\n',
    '[mcp_servers]\nother = { command = "x" }\n',
    'mcp_servers.other.command = "x"\n[z]\n',
    'mcp_servers = { other = { command = "x" } }\n',
    'mcp_servers = {}\n',
  ])('what is added to %j comes out again without a trace', (text) => {
    const added = TOML_EDITING.add(text, at, SERVER, {});
    expect(valueAt(TOML_EDITING.parse(added), at)).toEqual(SERVER);
    expect(isWithin(text, added)).toBe(true);
    expect(TOML_EDITING.remove(added, at, {})).toBe(text);
  });

  test('the tables that Codex has added to the entry go with it, and no others', () => {
    const added = TOML_EDITING.add('a = 1\n', at, SERVER, {});
    const later = `${added}\n# mine\n[b]\nc = 2\n\n[mcp_servers.sunwell.tools.recall]\napproval_mode = "approve"\n`;
    expect(TOML_EDITING.remove(later, at, {})).toBe('a = 1\n\n# mine\n[b]\nc = 2\n');
  });
});

describe('commands', () => {
  test.each(['sh', 'bash'])('a path is one word to %s', (shell) => {
    const path = '/a b/it\'s "x"/$HOME/${HOME}/$(echo no)/`echo no`/\\n/*;&|#!\n/é';
    expect(execFileSync(shell, ['-c', `printf %s ${shellWord(path)}`]).toString()).toBe(path);
  });

  test('no name of a variable is left for an agent to replace', () => {
    const launcher = '/$HOME/${HOME}/sunwell-gemini.sh';
    const texts = [hookCommand('gemini', launcher, 'linux'), ...serverCommand(launcher, 'linux').args];
    expect(texts.join(' ')).not.toMatch(/\$[\w{]/);
  });

  test('on Windows, a path is quoted for the shell of each agent, or refused', () => {
    const launcher = "C:\\Users\\Pat O'Hara\\s.cmd";
    expect(hookCommand('claude-code', launcher, 'win32')).toContain(`'C:/Users/Pat O'\\''Hara/s.cmd' hook`);
    expect(hookCommand('gemini', launcher, 'win32')).toContain("& 'C:\\Users\\Pat O''Hara\\s.cmd' hook");
    expect(hookCommand('codex', launcher, 'win32')).toContain(`call "${launcher}" hook`);
    expect(() => hookCommand('codex', 'C:\\%TEMP%\\s.cmd', 'win32')).toThrow('since it has a %');
  });
});
