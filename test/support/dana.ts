import { scriptedTagger } from './core';

export const CAT = "User's cat is Milo";
export const FISH = 'User uses fish';
export const NORVIK = 'User works at Norvik';
export const HALDEN = 'User started at Halden Labs in May';

/** A tagger that knows the few things that Dana says. Like the real one, it compares in one direction only. */
export const tagger = scriptedTagger({
  spans: {
    "I'm Dana": { topic: 'name' },
    'my cat is Milo': { topic: 'pet' },
    'I have a cat named Milo': { topic: 'pet' },
    'my other cat is Luna': { topic: 'pet' },
    'I gave the cat away': 'retract',
    'I use fish': { topic: 'shell' },
    'switched to Colemak': 'fact',
    'I use Helix': { topic: 'editor' },
    'my colleague Sam uses Emacs': { topic: 'editor' },
    'I live in Oslo': { topic: 'place' },
    'I work at Norvik': { topic: 'employer' },
    'I started at Halden Labs in May': { topic: 'employer' },
    'I joined Tessel': { topic: 'employer' },
    'we use Postgres': { topic: 'stack', personal: 0 },
    'never abbreviate names': { topic: 'rule', personal: 0 },
    'always use tabs': { topic: 'rule' },
    'keep it short': 'length:brief',
    'no emoji': 'emoji:unwanted',
    'always sign off as Milo': 'wish',
  },
  pairs: {
    'my cat is Milo || I have a cat named Milo': 'same',
    'I have a cat named Milo || my cat is Milo': 'same',
    'my cat is Milo || I gave the cat away': 'replaces',
    'I work at Norvik || I started at Halden Labs in May': 'replaces',
    'I started at Halden Labs in May || I work at Norvik': 'apart',
    'I started at Halden Labs in May || I joined Tessel': 'replaces',
  },
});

export const summaries = ({ receipts }) => receipts.map(({ summary }) => summary);
