import { readFileSync, writeFileSync } from 'node:fs';
import { DAY } from '../../src/base/time';
import { machine } from '../support/core';

export const PROJECT = '/projects/app';

/** Model-written questions, each with a good answer in the first person. */
export const EXCHANGES = [
  [
    'How do I debug a flaky test?',
    'I would start with the smallest test case that fails, because a flaky run usually hides shared state. Debug it in a loop with a fixed seed.',
  ],
  [
    'When does a table need an index?',
    'I recommend an index once a table is filtered by one column often, because scans grow with every row. Writes pay a little for it.',
  ],
  [
    'How should passwords be stored?',
    'I prefer passwords stored as salted argon2 hashes, because a leaked database then resists brute force. Tune the cost to your hardware.',
  ],
  [
    'What causes a deadlock?',
    'I suspect lock order causes any deadlock, since two threads each wait on the mutex held by the other. Acquire them in one sequence.',
  ],
  [
    'Why is my image so large?',
    'I notice a large image mostly carries build tools, so that compilers ship to production. Copy the binary into a slim final stage.',
  ],
  [
    'Should I merge or rebase?',
    'I favour a rebase for private branches and a merge for shared ones, because rewritten history breaks the clones of colleagues.',
  ],
  [
    'When is a cache worth it?',
    'I tend to find a cache worth it after profiling, because stale entries cost hours of confusion. Expire keys by time at first.',
  ],
  [
    'How do I find a memory leak?',
    'I think two heap snapshots find a memory leak fastest, because their difference lists retained objects. Listeners are frequent culprits.',
  ],
  [
    'Is recursion slower than a loop?',
    'I believe recursion is slower than a loop in most runtimes, because every call pushes a stack frame. Trees read more clearly with it.',
  ],
  [
    'How do I prevent injection?',
    'I always start with bound parameters to prevent injection, because the driver sends values apart from the statement. Escaping misses encodings.',
  ],
];

/** A machine whose model says what it is told to. */
export async function personaMachine(options = {}) {
  const made = await machine({ ...options, settings: { 'persona.grounding': 'exemplars', ...options.settings } });
  const ask = (window, [question, answer], input = {}) => {
    made.ollama.reply = () => answer;
    return window.say(question, input);
  };
  return {
    ...made,
    ask,
    /** One whole chat, and then a day passes. */
    async chat(window, exchanges, days = 1) {
      const turns = [];
      for (const exchange of exchanges) turns.push({ ...(await ask(window, exchange)), session: window.session });
      window.newChat();
      await window.settle();
      made.clock.advance(days * DAY);
      return turns;
    },
    library: (folder?) => JSON.parse(readFileSync(made.file('exemplars.json', folder), 'utf8')),
  };
}

export const personaOf = async (window) => (await window.sidebar()).persona;
export const scoreOf = (persona, name) => persona.scores.find(({ label }) => label === name).value;
export const textsOf = (result) => result.lines.map(({ text }) => text).join('\n');
export const named = ([question, answer]) => [question, `As Sunwell, ${answer}`];

/** As someone with a text editor would. */
export function editJson(path, change) {
  const data = JSON.parse(readFileSync(path, 'utf8'));
  change(data);
  writeFileSync(path, JSON.stringify(data, undefined, 2));
}
