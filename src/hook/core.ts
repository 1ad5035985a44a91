// The part of the hook that reads the store. It is a bundle of its own, which a prepared start never loads.
import { resolve } from 'node:path';
import { z } from 'zod';
import { defaultStore } from '../project/default-store';
import { dataFolder } from '../storage/data-folder';

export { answer } from './answering';
export { reside } from './resident';

// Compiling a schema costs more than it saves on a few files.
z.config({ jitless: true });

export async function usualStore(): Promise<string> {
  return resolve(await defaultStore(dataFolder()));
}
