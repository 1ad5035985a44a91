import { expect, test } from 'vitest';
import { awkwardInputs, IMPORTED_AS } from '../../scripts/bench/awkward-inputs';
import { withoutBlocks } from '../../src/transfer/marked-block';
import { asData } from '../../src/base/chat';
import { LIMITS } from '../../src/base/limits';
import { redact } from '../../src/base/redaction';
import { sentenceRanges } from '../../src/base/text';
import { estimateTokens } from '../../src/base/tokens';
import { ownProse } from '../../src/archive/own-prose';
import { machine } from '../support/core';
import { saved } from '../transfer/support';

// Nothing is timed here: at this size, quadratic work outlasts a test's timeout. `npm run bench -- awkward` has the times.
const INPUTS = new Map(awkwardInputs(LIMITS.messageBytes));
const run = (text) => `a run of ${JSON.stringify(text)}`;
const HOLD_SECRETS =
  /^(?:passwords|one password.*|(?:GitHub|Slack) tokens|database addresses|key headers|an open key)$/;

test.each([...INPUTS.keys()])('256 KB of %s pass through all that reads a message', async (name) => {
  const text = INPUTS.get(name);
  const redacted = (await redact(text)).text;
  if (HOLD_SECRETS.test(name)) expect(/otter|aaaa|xoxb|pass\d|BEGIN/.exec(redacted)?.[0]).toBeUndefined();
  else expect(redacted.length).toBeLessThanOrEqual(text.length);
  expect(ownProse(text).text.length).toBeLessThanOrEqual(2401);
  expect(sentenceRanges(text).at(-1).end).toBe(text.length);
  expect(estimateTokens(text)).toBeGreaterThan(text.length / 10);
  expect(asData(text).replaceAll('\u200b', '') === text).toBe(true);
  expect(withoutBlocks(text, '') === text).toBe(true);
});

test.each([run(' '), run('a'), run('“'), 'passwords'])(
  'a turn of %s is answered or refused for its size',
  async (name) => {
    const { reply, problem } = await (await machine()).open().say(INPUTS.get(name));
    expect(problem?.message ?? reply).toMatch(/^Fine\.$|the model has room for/);
  },
);

test.each(['goal', 'persona rename'])('/%s with 256 KB of spaces is answered', async (command) => {
  const { events } = await (await machine()).open().say(`/${command} x${' '.repeat(260_000)}!`);
  expect(events.at(-1).problem?.kind ?? events.at(-1).type).toMatch(/input|done/);
});

test('secrets by the thousand, scan after scan, leave nothing behind in the process', async () => {
  const keys = INPUTS.get('key headers');
  const { text } = await redact(keys, [], { keepsLines: true });
  expect(text.split('\n')).toHaveLength(keys.split('\n').length);
  for (let scan = 0; scan < 1000; scan++) await redact(`message ${scan}`);
  expect(performance.getEntriesByType('mark')).toEqual([]);
});

test.each([
  ['Markdown', 'file imports', 'more than 1,000 characters'],
  ['Markdown', 'open links', 'more than 1,000 characters'],
  ['Markdown', 'open tags', 'nothing new'],
  ['Markdown', 'open comments', 'more than 1,000 characters'],
  ['Markdown', 'emphasis', 'more than 1,000 characters'],
  ['Markdown', 'nested lists', 'nothing new'],
  ['Markdown', 'link definitions', 'nothing new'],
  ['Markdown', 'front matter', 'more than 1,000 characters'],
  ['Markdown', 'markers in fences', 'nothing new'],
  ['a list of facts', run(' '), '1 line'],
  ['a list of facts', run('\n'), '2 lines'],
  ['a list of facts', run('a '), 'more than 1,000 characters'],
  ['YAML', run('['), 'not valid'],
  ['YAML', 'observations', 'observations'],
  ['YAML', 'keys', 'nothing'],
  ['YAML', 'link definitions', 'nothing'],
  ['YAML', 'speakers', 'nothing'],
  ['YAML', 'aliases', 'damaged'],
  ['JSON', run('['), 'damaged'],
  ['JSON', run('1'), 'damaged'],
  ['ChatGPT', 'paste introductions', '1 message'],
  ['Claude', 'speakers', '1 message'],
  ['VS Code', run(' '), '1 message'],
  ["Sunwell's export", run('\\'), '1 chat'],
])('as %s, 256 KB of %s give "%s"', async (format, name, outcome) => {
  const window = (await machine()).open();
  const said = await window.previewImport(saved(...IMPORTED_AS[format](INPUTS.get(name)))).then(
    ({ lines }) => lines.join(),
    ({ problem }) => problem.message,
  );
  expect(said).toContain(outcome);
});
