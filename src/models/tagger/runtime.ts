import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import type * as Onnx from 'onnxruntime-node';
import type { RuntimeName } from './messages';

export interface Session {
  runtime: RuntimeName;
  /** Takes rows of integers for each input, and pads them with zeros. */
  run(inputs: Record<string, number[][]>): Promise<Onnx.InferenceSession.ReturnType>;
}

/** scripts/tagger-runtime.mjs puts both runtimes here, each as a bundle of its own, so that only one is ever parsed. */
const FOLDER = join(__dirname, 'onnx', 'lib');
const load = createRequire(__filename) as (path: string) => typeof Onnx;

/** As the graph names it. The native runtime finds it there by itself. */
const WEIGHTS_FILE = 'weights.bin';

const OPTIONS: Onnx.InferenceSession.SessionOptions = {
  // The other cores are Ollama's.
  intraOpNumThreads: 1,
  // training/export.py has fused what can be.
  graphOptimizationLevel: 'disabled',
  // It would keep a plan for each length of input.
  enableMemPattern: false,
};

/** On the native runtime if this build has one that this system can load, and else in WebAssembly. */
export async function openSession(weightsFolder: string): Promise<Session> {
  const native = loadNative();
  const { InferenceSession, Tensor } = native ?? loadWebAssembly();
  const graph = join(weightsFolder, 'tagger.onnx');
  const session = await (native
    ? InferenceSession.create(graph, OPTIONS)
    : InferenceSession.create(await readFile(graph), {
        ...OPTIONS,
        externalData: [{ path: WEIGHTS_FILE, data: await readFile(join(weightsFolder, WEIGHTS_FILE)) }],
      }));

  function toTensor(rows: number[][]): Onnx.Tensor {
    const length = Math.max(...rows.map((row) => row.length));
    const values = new Int32Array(rows.length * length);
    rows.forEach((row, index) => values.set(row, index * length));
    return new Tensor(values, [rows.length, length]);
  }

  return {
    runtime: native ? 'native' : 'webassembly',
    run: (inputs) =>
      session.run(Object.fromEntries(Object.entries(inputs).map(([name, rows]) => [name, toTensor(rows)]))),
  };
}

function loadNative(): typeof Onnx | undefined {
  try {
    return load(join(FOLDER, 'native.js'));
  } catch {
    // The build is for another platform, or this system's C library is too old.
    return undefined;
  }
}

function loadWebAssembly(): typeof Onnx {
  // About 300 times the default, so that V8 optimises the arithmetic alone. Optimising the code that reads the graph
  // too takes seconds and 50 MB, and gains nothing.
  setFlagsFromString('--wasm-tiering-budget=500000000');
  const onnx = load(join(FOLDER, 'webassembly.js'));
  onnx.env.wasm.numThreads = 1;
  onnx.env.wasm.wasmPaths = `${pathToFileURL(FOLDER).href}/`;
  return onnx;
}
