import { join } from 'node:path';
import type { Secrets } from '../../../src/character/attestation';
import { readText, writeText } from '../../../src/storage/files';

/** Stands in for the editor's SecretStorage, across processes. */
export function fileSecrets(folder: string): Secrets {
  const pathOf = (key: string): string => join(folder, 'secrets', encodeURIComponent(key));
  return { get: (key) => readText(pathOf(key)), store: (key, value) => writeText(pathOf(key), value) };
}
