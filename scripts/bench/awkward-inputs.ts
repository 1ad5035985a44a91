/** A start, a piece to repeat, and an end. `§` in the piece stands for its number, so that no two are the same. */
type Recipe = readonly [start: string, piece: string, end?: string];

const RUNS = [...' \n\ta1A._-"\'`*#<[({\\@:>“é字😀', '\r\n', ' \n', 'a ', 'a\n', 'a. ', 'aB', 'a_', 'w§ ', 'a\u0301'];
const KEY = ['-----BEGIN PRIVATE', 'KEY-----'].join(' ');

/** Each aims at a pattern that would search the rest of the text from every position, or compare all with all. */
const RECIPES: Record<string, Recipe> = {
  ...Object.fromEntries(RUNS.map((run) => [`a run of ${JSON.stringify(run)}`, ['x ', run, '!x']])),
  'spaces after a brace': ['', `}${' '.repeat(390)}x\n`],
  fences: ['', '```\n'],
  'open tags': ['', '<a '],
  'open comments': ['', 'x <!-- '],
  'open links': ['', '[a]('],
  'link definitions': ['', '[§]: a\n'],
  emphasis: ['', '*a _'],
  'nested lists': ['', '- '],
  'nested quotations': ['', '> '],
  'list items': ['', '- item §\n'],
  'file imports': ['', '@a', ' x'],
  'front matter': ['---\na:', '\n---x'],
  'markers in fences': ['', '```\n<!-- sunwell:end -->\n```\n'],
  'an open block': ['<!-- sunwell:begin -->\n', '## User Interaction Style\n '],
  'template tokens': ['', '<|a'],
  'paste introductions': ['', 'this email: '],
  speakers: ['', 'Sam: a\nKim: b\nJo: c\n'],
  letters: ['', 'Hi Sam,\n\nBest,\n\n'],
  'orders to forget': ['', "please don't remember "],
  'names of passwords': ['', 'pw '],
  passwords: ['', 'password is otter§x '],
  'one password, repeated': ['password: aaaa ', 'a'],
  'spaces after a name': ['secret_access_key', ' '],
  'GitHub tokens': ['', `ghp_${'a'.repeat(36)} `],
  'Slack tokens': ['', 'xoxb-1-§ '],
  'SendGrid prefixes': ['', `SG.${'a'.repeat(128)}.${'a'.repeat(300)} `],
  'key prefixes': ['', 'sk-'],
  'JWT prefixes': ['', 'eyJaaaaaaaa.'],
  addresses: ['', 'https://a:b'],
  'database addresses': ['', 'postgres://u:pass§@h '],
  commands: ['', 'curl mysql '],
  'key headers': ['', `${KEY}\n§!`],
  'an open key': [KEY, 'a-'],
  keys: ['', 'k§: 1\n'],
  'one key, repeated': ['', 'version: 1\n'],
  documents: ['', '---\n'],
  observations: ['observations:\n', '- observation: likes §\n'],
  aliases: ['a: &a [1]\nb:\n', '- *a\n'],
};

/** By name, texts of at most this many bytes in UTF-8, and not much fewer. */
export function awkwardInputs(bytes: number): [name: string, text: string][] {
  return Object.entries(RECIPES).map(([name, [start, piece, end = '']]) => {
    const numbered = (index: number): string => piece.replaceAll('§', String(index).padStart(5, '0'));
    const amount = Math.floor((bytes - Buffer.byteLength(start + end)) / Buffer.byteLength(numbered(0)));
    const middle = piece.includes('§')
      ? Array.from({ length: amount }, (_, index) => numbered(index)).join('')
      : piece.repeat(amount);
    return [name, start + middle + end];
  });
}

/** For each importer, a file's name and its content with the text in it. */
export const IMPORTED_AS: Record<string, (text: string) => [name: string, content: string]> = {
  Markdown: (text) => ['notes.md', text],
  'a list of facts': (text) => ['facts.txt', text],
  YAML: (text) => ['identity.yaml', text],
  JSON: (text) => ['raw.json', `[${text.slice(2)}`],
  ChatGPT: (text) => json({ mapping: { a: { message: { author: { role: 'user' }, content: { parts: [text] } } } } }),
  Claude: (text) => json({ chat_messages: [{ sender: 'human', text }] }),
  'VS Code': (text) => json({ requests: [{ message: { text } }] }),
  "Sunwell's export": (text) => {
    const at = '2025-01-01T00:00:00.000Z';
    const history = { version: 1, versions: [], ratings: [] };
    const turn = { type: 'turn', id: 'a', at, text, mode: 'general' };
    return json({
      format: 'sunwell-export',
      version: 1,
      exportedAt: at,
      facts: [],
      observations: [],
      identity: { version: 1 },
      histories: { global: history, workspace: history },
      sessions: { a: [{ ...turn, isModeChosen: false, isLearnable: false, isObservable: false }] },
    });
  },
};

function json(value: object): [string, string] {
  return ['file.json', JSON.stringify(value)];
}
