import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MINUTE } from '../../src/base/time';
import { machine, scriptedTagger, temporaryFolder } from '../support/core';

const SUBJECTS = ['mailer', 'gateway', 'indexer'];
const PORTS = ['4010', '4020', '4030'];
const STATEMENTS = [
  ...SUBJECTS.flatMap((subject) => PORTS.map((port) => `The ${subject} listens on port ${port}`)),
  ...SUBJECTS.flatMap((subject) => [`Never restart the ${subject}`, `Always monitor the ${subject}`]),
  ...['Ines', 'Karl'].flatMap((name) => SUBJECTS.map((subject) => `${name} owns the ${subject}`)),
];

const statement = fc.constantFrom(...STATEMENTS);
const step = fc.oneof(
  fc.record({ kind: fc.constantFrom('remember', 'say'), text: statement }),
  fc.record({ kind: fc.constantFrom('remember', 'say'), text: statement }),
  fc.record({ kind: fc.constant('import'), texts: fc.uniqueArray(statement, { minLength: 1, maxLength: 3 }) }),
  fc.record({ kind: fc.constant('edit'), index: fc.nat(), text: statement }),
  fc.record({ kind: fc.constant('forget'), word: fc.constantFrom(...SUBJECTS, ...PORTS, 'Ines'), all: fc.boolean() }),
  fc.record({ kind: fc.constant('clock'), minutes: fc.integer({ min: -120, max: 120 }) }),
);

test(
  'every acknowledged statement is in force, restorable with its replacement named, or was named in a forgetting',
  async () => {
    const run = async (steps, opinion) => {
      const spans = Object.fromEntries(STATEMENTS.map((text) => [text, { personal: 0 }]));
      const compare = async (all) => all.map(() => ({ same: 0, replaces: 0, apart: 0, [opinion]: 1 }));
      const { open, clock } = await machine({ tagger: { ...scriptedTagger({ spans }), compare } });
      const folder = temporaryFolder();
      const window = open(folder);
      const rows = async (isRetired) => (await window.memories({ search: '', offset: 0, limit: 100, isRetired })).rows;
      const acknowledged = new Set();
      // What the user has edited away or forgotten, an import does not bring back.
      const takenAway = new Set();
      const takeAway = (text) => acknowledged.delete(text) && takenAway.add(text);

      for (const { kind, text, texts, index, word, all, minutes } of steps) {
        if (kind === 'clock') clock.advance(minutes * MINUTE);
        if (kind === 'remember' || kind === 'say') {
          const said = await window.say(kind === 'say' ? text : `/remember ${text}`);
          expect((said.result ?? said).receipts[0]).toMatchObject({ text });
          acknowledged.add(text);
        }
        if (kind === 'import') {
          writeFileSync(join(folder, 'AGENTS.md'), texts.map((rule) => `- ${rule}\n`).join(''));
          await window.importFile(join(folder, 'AGENTS.md'));
          for (const rule of texts) if (!takenAway.has(rule)) acknowledged.add(rule);
        }
        if (kind === 'edit') {
          const inForce = await rows();
          const edited = inForce[index % inForce.length];
          if (!edited) continue;
          await window.act({ type: 'edit', id: edited.id, text });
          takeAway(edited.text);
          acknowledged.add(text);
        }
        if (kind === 'forget') {
          await window.say(`/forget ${all ? '--all ' : ''}${word}`);
          for (const named of [...acknowledged].filter((kept) => kept.includes(word))) takeAway(named);
        }
      }

      const [inForce, retired] = [await rows(), await rows(true)];
      for (const text of acknowledged) {
        if (inForce.some((row) => row.text === text)) continue;
        const row = retired.find((candidate) => candidate.text === text);
        expect(row?.retiredBy, text).toMatch(/listens on port|owns the|forgotten/);
        await window.act({ type: 'restore', id: row.id });
        expect(await window.facts()).toContain(text);
      }
      await window.dispose();
    };
    const steps = fc.array(step, { minLength: 6, maxLength: 14 });
    await fc.assert(fc.asyncProperty(steps, fc.constantFrom('same', 'replaces', 'apart'), run), {
      seed: 13,
      numRuns: 24,
    });
  },
  5 * MINUTE,
);
