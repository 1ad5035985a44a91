import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { readScratch, shortHash, writeScratch } from '../storage/scratch';
import type * as Core from './core';
import type { HookEvent } from './event';
import { hookFile } from './prepared';

type Wrapper = (module: { exports: unknown }, require: NodeJS.Require, dirname: string, filename: string) => void;

/** A checksum, and whether it is of a run that answered a prompt. */
const LEAD_BYTES = 5;

/**
 * Loads the rest of the hook with what V8 compiled of it in an earlier run, as Node 22 can by itself. `keepCompiled` is
 * for the end of a run, when the functions that it needed are compiled too.
 */
export function loadCore(storage: string | undefined): {
  core: typeof Core;
  keepCompiled: (kind: HookEvent['kind']) => void;
} {
  // Only here, since a prepared start has no time to load it.
  const { crc32 } = process.getBuiltinModule('node:zlib');
  const filename = join(__dirname, 'hook-core.js');
  const source = readFileSync(filename);
  const path = storage && hookFile(storage, `code-${shortHash(process.version + process.arch)}`);
  const kept = path ? readScratch(path) : undefined;
  // V8 checks neither the source nor its own data, and may crash on damage.
  const sumOf = (data: Buffer): number => crc32(data, crc32(source));
  const isWhole = kept && kept.length > LEAD_BYTES && kept.readUInt32LE(0) === sumOf(kept.subarray(LEAD_BYTES));
  const cachedData = isWhole ? kept.subarray(LEAD_BYTES) : undefined;
  const wrapped = `(function (module, require, __dirname, __filename) {${source.toString()}\n})`;
  const script = new Script(wrapped, { filename, cachedData });
  const loaded = { exports: {} };
  (script.runInThisContext() as Wrapper)(loaded, require, __dirname, filename);
  return {
    core: loaded.exports as typeof Core,
    keepCompiled(kind) {
      const isOfPrompt = kind === 'prompt';
      if (!path || (cachedData && !script.cachedDataRejected && (kept?.[4] === 1 || !isOfPrompt))) return;
      const data = script.createCachedData();
      const lead = Buffer.alloc(LEAD_BYTES, Number(isOfPrompt));
      lead.writeUInt32LE(sumOf(data));
      writeScratch(path, Buffer.concat([lead, data]));
    },
  };
}
