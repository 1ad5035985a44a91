import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DISPOSABLE } from '../storage/disposable';
import { listFolder, stampsOf } from '../storage/files';
import { checkLocks, withLock, writeProblem } from '../storage/locks';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../storage/private';
import { writeWhole } from '../storage/write-whole';
import { decodeShard, type Shard } from './shard';
import { skimShard } from './shard-skimming';

/**
 * The numbered files of an index. Each is replaced whole, so a reader needs no lock. One that is missing or cannot be
 * read counts as empty.
 */
export class ShardFiles {
  private read = new Map<number, { signature: string; shard: Promise<Shard | undefined> }>();

  /** See `skimShard`. Never for a process that writes. */
  isSkimming = false;

  constructor(readonly folder: string) {}

  /** By number, oldest first. A shard is the very same object for as long as its file is unchanged. */
  async load(): Promise<Map<number, Shard>> {
    const files = await this.list();
    const earlier = this.read;
    const read = files.map(({ number, signature }) => {
      const known = earlier.get(number);
      if (known?.signature === signature) return [number, known] as const;
      const path = this.pathOf(number);
      const shard = this.isSkimming
        ? Promise.resolve(skimShard(path))
        : readFile(path).then(decodeShard, () => undefined);
      return [number, { signature, shard }] as const;
    });
    this.read = new Map(read);
    const shards = new Map<number, Shard>();
    for (const [number, entry] of read) {
      const shard = await entry.shard;
      if (shard) shards.set(number, shard);
    }
    return shards;
  }

  async list(): Promise<{ number: number; signature: string }[]> {
    const numbers = (await listFolder(this.folder))
      .filter((name) => name === parseInt(name) + DISPOSABLE)
      .map((name) => parseInt(name))
      .sort((a, b) => a - b);
    const stamps = await stampsOf(numbers.map((number) => this.pathOf(number)));
    return numbers.map((number, index) => ({ number, signature: stamps[index]?.signature ?? '' }));
  }

  /** Keeps the writers of all processes apart. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    return withLock(`${this.folder}-writer`, work);
  }

  /** Within `exclusively`. No flush, since what a power cut damages is made again. */
  async write(name: number | string, content: Buffer | string): Promise<void> {
    const path = this.pathOf(name);
    await mkdir(this.folder, { recursive: true, mode: PRIVATE_FOLDER });
    await writeWhole(path, content, { mode: PRIVATE_FILE, fsync: false, tmpCreated: checkLocks }).catch(
      (error: unknown) => {
        throw writeProblem(path, error);
      },
    );
  }

  /** Within `exclusively`. What is damaged or half written may hold traces of forgotten words, so it goes too. */
  async keepOnly(numbers: Iterable<number>): Promise<void> {
    const kept = new Set([...numbers].map((number) => number + DISPOSABLE));
    for (const name of await listFolder(this.folder))
      if (!kept.has(name)) await rm(join(this.folder, name), { recursive: true, force: true });
  }

  pathOf(name: number | string): string {
    return join(this.folder, name + DISPOSABLE);
  }
}
