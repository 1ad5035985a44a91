import { expect, test } from 'vitest';
import { parseSettings } from '../../src/base/settings';
import { route } from '../../src/chat/routing';
import { setUp, signs, styleOf, wish } from '../style/support';

const TECHNICAL = 'Why does this mutex deadlock?';
const SMALL_TALK = 'Where should we have lunch?';
const BOTH = { 'routing.strongModel': 'strong', 'routing.fastModel': 'fast' };
const [expert, brief, terse] = [wish('depth:expert'), wish('length:brief'), signs(5, 'other:terse')];

test.each([
  ['nothing is configured', [expert, brief], {}, TECHNICAL, {}, undefined],
  ['nothing is known', [], {}, TECHNICAL, BOTH, undefined],
  ['precise, on a technical task', [expert, brief], {}, TECHNICAL, BOTH, 'strong'],
  ['precise, in a review', [expert], { mode: 'code-review' }, SMALL_TALK, BOTH, 'strong'],
  ['precise by their own words', [], { own: { identity: { values: ['Precision'] } } }, TECHNICAL, BOTH, 'strong'],
  ['precise, in small talk', [expert], {}, SMALL_TALK, BOTH, undefined],
  ['brief', [brief], {}, TECHNICAL, BOTH, 'fast'],
  ['brief in this message', [], { wishes: ['length:brief'] }, TECHNICAL, BOTH, 'fast'],
  ['terse as a rule', terse, {}, TECHNICAL, BOTH, 'fast'],
  ['terse by their own words', [], { own: { identity: { tone: 'Terse' } } }, TECHNICAL, BOTH, 'fast'],
  ['terse as a rule, and asking for detail', terse, { wishes: ['length:detailed'] }, TECHNICAL, BOTH, undefined],
])('routing when %s', (_, observations, options, message, settings, model) => {
  expect(route(message, styleOf(observations, options), parseSettings(settings))?.model).toBe(model);
});

test('a routed reply gives its reason; a picked model wins; a missing one is reported', async () => {
  const { window, ollama } = await setUp({ 'routing.fastModel': 'small' });
  await window.say('keep it short');
  expect((await window.say('Why?')).evidence).toMatchObject({
    model: 'small:latest',
    routingReason: 'you like it terse',
  });
  expect(ollama.chats().at(-1).model).toBe('small:latest');
  expect((await window.say('Why?', { model: 'chat' })).evidence).toMatchObject({
    model: 'chat:latest',
    routingReason: undefined,
  });

  window.settings['routing.fastModel'] = 'absent';
  expect(await window.say('Why?')).toMatchObject({
    evidence: { model: 'chat:latest' },
    warnings: [{ kind: 'model-missing' }],
  });
});
