import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { build } from 'esbuild';
import { beforeAll, onTestFinished } from 'vitest';
import { homeIn } from '../../scripts/setup/home.mjs';
import { temporaryFolder } from '../support/core';
import { scriptedOllama } from '../support/scripted-ollama';

export const INTRODUCTION = 'My cat is Milo. From now on keep answers short.';
let bundle;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'sunwell-cli-'));
  bundle = join(folder, 'dist', 'cli.js');
  await build({
    entryPoints: ['src/cli/main.ts'],
    outfile: bundle,
    bundle: true,
    platform: 'node',
    loader: { '.md': 'text' },
  });
  return () => rmSync(folder, { recursive: true, force: true });
});

/** A home of its own. It has no encoder, so the scripted model reads each message whole. `prelude` runs first. */
export async function terminal({ prelude = '' } = {}) {
  const home = temporaryFolder();
  const ollama = await scriptedOllama();
  onTestFinished(() => ollama.stop());
  const { answer } = ollama;
  const found = {
    facts: [{ quote: 'My cat is Milo', topic: 'pet' }],
    wishes: [{ quote: 'keep answers short', style: 'length:brief' }],
  };
  ollama.answer = (body) => (body.format.properties.wishes ? JSON.stringify(found) : answer(body));
  const env = { ...homeIn(home), SUNWELL_CACHE: home, OLLAMA_HOST: ollama.host };
  function start(words, options = {}) {
    const first = `data:text/javascript,${encodeURIComponent(prelude)}`;
    const child = spawn(process.execPath, ['--import', first, bundle, ...words.split(' ')], {
      cwd: home,
      env,
      ...options,
    });
    onTestFinished(() => void child.kill());
    return child;
  }

  async function run(words, ...lines) {
    const child = start(words);
    child.stdin.end(lines.map((line) => `${line}\r\n`).join(''));
    const [stdout, stderr, [code]] = await Promise.all([
      textOf(child.stdout),
      textOf(child.stderr),
      once(child, 'close'),
    ]);
    const objects =
      words.includes('--json') && stdout
        ? stdout
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line))
        : [];
    return { stdout, stderr, code, objects };
  }
  return { home, env, ollama, start, run };
}

export const asLines = (...texts) => texts.map((text) => JSON.stringify({ text }));
