import { copyFile, mkdir } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const RUNTIME_FILES = ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'];

/**
 * Copies the onnxruntime files that the tagger's worker loads from beside itself.
 * @param {string} distFolder
 * @returns {Promise<void>}
 */
export async function copyTaggerRuntime(distFolder) {
  const { resolve } = createRequire(import.meta.url);
  await mkdir(distFolder, { recursive: true });
  await Promise.all(RUNTIME_FILES.map((name) => copyFile(resolve(`onnxruntime-web/${name}`), join(distFolder, name))));
}
