import { scriptedTagger } from '../support/core';

export const PROJECT = '/projects/app';

/** Enough for every kind of thing that is learned: saved, repeated, replaced, wished for and aimed at. */
export const tagger = scriptedTagger({
  spans: {
    'my cat is Milo': { topic: 'pet' },
    'I have a cat named Milo': { topic: 'pet' },
    'I use fish': { topic: 'shell' },
    'I live in Oslo': { topic: 'place' },
    'I work at Norvik': { topic: 'employer' },
    'I started at Halden Labs in May': { topic: 'employer' },
    'we use Postgres': { topic: 'stack', personal: 0 },
    'we deploy with Nomad': { topic: 'stack', personal: 0 },
    'keep it short': 'length:brief',
    'no emoji': 'emoji:unwanted',
    'always sign off as Milo': 'wish',
    'I want to ship the Milo feeder': 'goal',
    'I want to write the manual': 'goal',
  },
  pairs: {
    'my cat is Milo || I have a cat named Milo': 'same',
    'I work at Norvik || I started at Halden Labs in May': 'replaces',
  },
});

/** Model-written questions, with answers that are good enough to become exemplars. */
export const ANSWERS = {
  'How do I debug a flaky test?':
    'I would start with the smallest test case that fails, because a flaky run usually hides shared state. Debug it in a loop with a fixed seed.',
  'When does a table need an index?':
    'I recommend an index once a table is filtered by one column often, because scans grow with every row. Writes pay a little for it.',
};

export function reply({ messages }) {
  const question = Object.keys(ANSWERS).find((known) => messages.at(-1).content.includes(known));
  return ANSWERS[question] ?? 'Fine.';
}
