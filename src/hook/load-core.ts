import { accessSync, constants, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { readScratch, shortHash, writeScratch } from '../storage/scratch';
import type * as Core from './core';

type Wrapper = (module: { exports: unknown }, require: NodeJS.Require, dirname: string, filename: string) => void;

/** A checksum, and how many runs have added to it. */
const LEAD_BYTES = 8;
/** V8 compiles a function when it is first called, and the first runs may have had no prompt, or found nothing. */
const MOST_ADDITIONS = 8;

/**
 * Loads the rest of the hook with what V8 compiled of it in earlier runs, as Node 22 can by itself. That is kept in the
 * installation, and so goes with it. `keepCompiled` is for the end of a run.
 */
export function loadCore(): { core: typeof Core; keepCompiled: () => void } {
  // Only here, since a prepared start has no time to load it.
  const { crc32 } = process.getBuiltinModule('node:zlib');
  const filename = join(__dirname, 'hook-core.js');
  const path = join(dirname(__dirname), '.cache', `hook-${shortHash(process.versions.v8 + process.arch + filename)}`);
  const { size, mtimeMs } = statSync(filename);
  // V8 checks neither the source nor its own data, and may crash on damage.
  const sumOf = (data: Buffer): number => crc32(data, crc32(`${size} ${mtimeMs}`));
  const kept = readScratch(path);
  const isWhole = kept && kept.length > LEAD_BYTES && kept.readUInt32LE(0) === sumOf(kept.subarray(LEAD_BYTES));
  const cachedData = isWhole ? kept.subarray(LEAD_BYTES) : undefined;
  const wrapped = `(function (module, require, __dirname, __filename) {${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(wrapped, { filename, cachedData });
  const loaded = { exports: {} };
  (script.runInThisContext() as Wrapper)(loaded, require, __dirname, filename);
  const additions = isWhole && !script.cachedDataRejected ? kept.readUInt32LE(4) : 0;
  return {
    core: loaded.exports as typeof Core,
    keepCompiled() {
      if (additions >= MOST_ADDITIONS || !isWritable(dirname(__dirname))) return;
      const data = script.createCachedData();
      const lead = Buffer.alloc(LEAD_BYTES);
      lead.writeUInt32LE(sumOf(data), 0);
      lead.writeUInt32LE(additions + 1, 4);
      writeScratch(path, Buffer.concat([lead, data]));
    },
  };
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
