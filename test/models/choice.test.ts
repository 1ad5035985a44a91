import { afterEach, expect, test, vi } from 'vitest';
import { parseSettings } from '../../src/base/settings';
import { destinationOf, parseHost } from '../../src/models/host';
import { chooseModels } from '../../src/models/model-choice';

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['', 'http://127.0.0.1:11434/', true],
  ['localhost', 'http://localhost:11434/', true],
  ['http://localhost', 'http://localhost:11434/', true],
  ['http://localhost:80', 'http://localhost/', true],
  [':9000', 'http://127.0.0.1:9000/', true],
  ['0.0.0.0', 'http://127.0.0.1:11434/', true],
  ['[::]:9000', 'http://127.0.0.1:9000/', true],
  ['[::1]', 'http://[::1]:11434/', true],
  ['gpu.example', 'http://gpu.example:11434/', false],
  ['https://gpu.example/ollama', 'https://gpu.example/ollama', false],
  ['localhost.example', 'http://localhost.example:11434/', false],
  ['127.0.0.1.example', 'http://127.0.0.1.example:11434/', false],
])('the host %j is %s', (setting, href, isLocal) => {
  vi.stubEnv('OLLAMA_HOST', '');
  const host = parseHost(setting);
  expect([host.href, destinationOf(host, { name: 'm' }).isLocal]).toEqual([href, isLocal]);
});

test('OLLAMA_HOST serves when the setting is empty', () => {
  vi.stubEnv('OLLAMA_HOST', ' 0.0.0.0:9000 ');
  expect([parseHost('').port, parseHost(':7000').port]).toEqual(['9000', '7000']);
});

test.each(['ftp://gpu.example', 'two words', 'localhost:port'])('%j is no host', (setting) => {
  expect(() => parseHost(setting)).toThrow('is not an address for Ollama');
});

const model = (name, parameters) => ({
  name,
  parameters,
  kind: parameters ? 'chat' : 'embedding',
  destination: destinationOf(new URL('http://localhost'), { name }),
  maxContext: 8192,
});

test.each([
  [{}, {}, ['qwen3:1.7b', 'qwen3:1.7b', 'all-minilm']],
  [{ tiny: 0.36 }, {}, ['tiny', 'qwen3:1.7b', 'all-minilm']],
  [{ huge: 70, mid: 8, small: 1.7, nomic: 0 }, {}, ['mid', 'small', 'nomic']],
  [{ huge: 70 }, {}, ['huge', 'huge', 'all-minilm']],
  [
    { small: 1.5, 'qwen3:1.7b': 2, nomic: 0, 'all-minilm:latest': 0 },
    {},
    ['qwen3:1.7b', 'qwen3:1.7b', 'all-minilm:latest'],
  ],
  [{ 'big:8b-cloud': 8, 'other:cloud': 3 }, {}, ['qwen3:1.7b', 'qwen3:1.7b', 'all-minilm']],
  [{ mid: 8 }, { model: 'a', extractionModel: 'b', embeddingModel: 'c' }, ['a', 'b', 'c']],
])('of %j with the settings %j, chat, extraction and embedding go to %j', (sizes, settings, expected) => {
  const installed = Object.entries(sizes).map(([name, parameters]) => model(name, parameters));
  expect(Object.values(chooseModels(parseSettings(settings), installed))).toEqual(expected);
});
