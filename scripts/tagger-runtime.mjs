// The two runtimes of the tagger's worker, in dist/onnx/. The layout is onnxruntime-node's, whose code in lib/ looks for
// its binaries in bin/.
import { copyFile, cp, mkdir, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const { resolve } = createRequire(import.meta.url);

/**
 * The platforms that get the native runtime, as vsce names them. Windows is not among them: its library reports each
 * session to the system's telemetry, which its Node binding cannot turn off.
 */
export const NATIVE_TARGETS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64'];
export const THIS_TARGET = `${process.platform}-${process.arch}`;

/** For esbuild. Each is given as a file, since the ES module of onnxruntime-web cannot be part of a CommonJS bundle. */
export const RUNTIME_ENTRY_POINTS = {
  'onnx/lib/native': resolve('onnxruntime-node'),
  'onnx/lib/webassembly': resolve('onnxruntime-web'),
};

const WEBASSEMBLY_FILES = ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'];

/**
 * Copies the WebAssembly, and the native binaries of `target` if it has any.
 * @param {string} distFolder
 * @param {string} [target]
 * @returns {Promise<void>}
 */
export async function copyTaggerRuntime(distFolder, target = THIS_TARGET) {
  const folder = join(distFolder, 'onnx');
  await mkdir(join(folder, 'lib'), { recursive: true });
  for (const name of WEBASSEMBLY_FILES) await copyFile(resolve(`onnxruntime-web/${name}`), join(folder, 'lib', name));
  await rm(join(folder, 'bin'), { recursive: true, force: true });
  if (!NATIVE_TARGETS.includes(target)) return;
  const binaries = join('bin', 'napi-v6', ...target.split('-'));
  await cp(join(dirname(resolve('onnxruntime-node/package.json')), binaries), join(folder, binaries), {
    recursive: true,
    // Its install script, where that has run, adds hundreds of megabytes for CUDA.
    filter: (path) => !path.includes('onnxruntime_providers'),
  });
}
