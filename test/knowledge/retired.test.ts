import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { machine, scriptedTagger } from '../support/core';

const [OSLO, BERGEN, PORTO] = ['Oslo', 'Bergen', 'Porto'].map((city) => `I live in ${city}`);
const PLACE = { label: 'fact', topic: 'place' };
const [CAPTAIN, ADMIRAL] = ['Always sign off as Captain', 'Always sign off as Admiral'];

async function opened(settings = {}) {
  const tagger = scriptedTagger({
    spans: {
      [OSLO]: PLACE,
      [BERGEN]: PLACE,
      [PORTO]: PLACE,
      'my cat is Milo': { label: 'fact', topic: 'pet' },
      [CAPTAIN]: 'wish',
      [ADMIRAL]: 'wish',
    },
    pairs: {
      [`${OSLO} || ${BERGEN}`]: 'replaces',
      [`${BERGEN} || ${PORTO}`]: 'replaces',
      [`${CAPTAIN} || ${ADMIRAL}`]: 'replaces',
    },
  });
  const computer = await machine({ tagger, settings });
  return Object.assign(computer.open(), { computer });
}

const retired = async (window, query = {}) =>
  (await window.memories({ search: '', offset: 0, limit: 50, isRetired: true, ...query })).rows;
const causes = async (window) => (await retired(window)).map(({ text, retiredBy }) => `${text} < ${retiredBy}`);
const undo = (window, { id, turn }) => window.act({ type: 'undo', id, turn });

describe('what is retired', () => {
  test('is listed with what retired it, and a restored fact retires the last of its successors', async () => {
    const window = await opened();
    for (const text of [OSLO, BERGEN, PORTO]) await window.say(`/remember ${text}`);
    expect(await causes(window)).toEqual([
      'User lives in Bergen < User lives in Porto',
      'User lives in Oslo < User lives in Bergen',
    ]);
    const [oslo, ...others] = await retired(window, { search: 'OSLO' });
    expect(others).toEqual([]);

    const { receipts } = await window.act({ type: 'restore', id: oslo.id });
    expect(receipts.map(({ summary }) => summary)).toEqual([
      'Remembered everywhere: User lives in Oslo',
      'No longer true: User lives in Porto',
    ]);
    expect(await window.facts()).toEqual(['User lives in Oslo']);
    expect((await causes(window))[0]).toBe('User lives in Porto < User lives in Oslo');
    await expect(window.act({ type: 'restore', id: oslo.id })).rejects.toThrow('not retired');

    await undo(window, receipts[0]);
    expect(await window.facts()).toEqual(['User lives in Porto']);
    expect(await causes(window)).toContain('User lives in Oslo < User lives in Bergen');
  });

  test('is restored by a command, back and forth, and leaves the rest of the message alone', async () => {
    const window = await opened();
    await window.say(OSLO);
    await window.say(`${BERGEN} and my cat is Milo`);
    for (const city of ['Oslo', 'Bergen', 'Oslo']) {
      const { lines, choices } = (await window.say('/memories retired')).result;
      expect(lines[1].detail).toMatch(/^retired by: User lives in \w+ · retired/);
      await window.say(choices[0].command);
      expect(await window.facts()).toEqual([`User lives in ${city}`, "User's cat is Milo"]);
    }
  });

  test('includes what was taken back', async () => {
    const window = await opened();
    await window.say(OSLO);
    await window.say('scratch that');
    expect(await causes(window)).toEqual(['User lives in Oslo < You took it back']);
    await window.act({ type: 'restore', id: (await retired(window))[0].id });
    expect(await window.facts()).toEqual(['User lives in Oslo']);
  });

  test('includes a withdrawn wish, which withdraws its successor when restored', async () => {
    const window = await opened();
    const wishes = async () => (await window.sidebar()).modes[0].traits.map(({ label }) => label);
    await window.say(CAPTAIN);
    await window.say(ADMIRAL);
    expect(await causes(window)).toEqual([`${CAPTAIN} < ${ADMIRAL}`]);
    const { receipts } = await window.act({ type: 'restore', id: (await retired(window))[0].id });
    expect(await wishes()).toEqual([CAPTAIN]);
    expect(await causes(window)).toEqual([`${ADMIRAL} < ${CAPTAIN}`]);
    await undo(window, receipts[0]);
    expect(await wishes()).toEqual([ADMIRAL]);
  });

  test('has a receipt when a memory is added in the sidebar', async () => {
    const window = await opened();
    await window.say(`/remember ${OSLO}`);
    const { receipts } = await window.act({ type: 'remember', text: BERGEN, scope: 'global' });
    expect(receipts.map(({ outcome }) => outcome)).toEqual(['saved', 'retired']);
    await undo(window, receipts[0]);
    expect(await window.facts()).toEqual(['User lives in Oslo']);
  });

  test('has a receipt when a suggestion is accepted', async () => {
    const window = await opened({ 'learning.approveFirst': true });
    await window.say(`/remember ${OSLO}`);
    await window.say(BERGEN);
    const { receipts } = (await window.say('/inbox accept all')).result;
    expect(receipts.map(({ summary }) => summary)).toContain('No longer true: User lives in Oslo');
    await undo(window, receipts[0]);
    expect(await window.facts()).toEqual(['User lives in Oslo']);
  });
});

describe('a doubt whether one fact replaces another', () => {
  const BOTH = ['User lives in Oslo', 'User lives in Porto'];

  async function inDoubt() {
    const window = await opened();
    const path = window.computer.file('facts.json');
    await window.say(`/remember ${OSLO}`);
    const file = JSON.parse(readFileSync(path, 'utf8'));
    const [older] = file.items;
    const mentions = [{ ...older.mentions[0], turn: 'later', quote: PORTO }];
    file.items.push({ ...older, id: 'porto', text: BOTH[1], mentions, mayReplace: [older.id] });
    writeFileSync(path, JSON.stringify(file));
    return { window, older, questions: async () => (await window.sidebar()).inbox };
  }

  test('is asked in the inbox, and "accept all" does not answer it', async () => {
    const { window, questions } = await inDoubt();
    const { lines, choices } = (await window.say('/inbox accept all')).result;
    expect(lines.at(-1).text).toBe('Does “User lives in Porto” replace “User lives in Oslo”?');
    expect(await window.facts()).toEqual(BOTH);

    const { receipts } = (await window.say(choices[0].command)).result;
    expect(await causes(window)).toEqual(['User lives in Oslo < User lives in Porto']);
    await undo(window, receipts[0]);
    expect([await window.facts(), await questions()]).toEqual([BOTH, []]);
  });

  test('keeps both when it is dismissed', async () => {
    const { window, questions } = await inDoubt();
    await window.act({ type: 'dismiss', id: (await questions())[0].id });
    expect([await window.facts(), await questions()]).toEqual([BOTH, []]);
  });

  test('goes with either fact', async () => {
    const { window, older, questions } = await inDoubt();
    await window.act({ type: 'forget', id: older.id });
    expect(await questions()).toEqual([]);
  });
});
