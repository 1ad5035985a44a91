import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Tokenizer } from '@huggingface/tokenizers';
// eslint-disable-next-line @typescript-eslint/no-require-imports -- its ES module needs import.meta, which a CommonJS bundle lacks
import ort = require('onnxruntime-web');
import { classesSchema, type Classes, type ClassOf, type Distribution, type Head } from './classes';
import { ENCODER_TOKENIZER, ENCODER_WEIGHTS, readEncoderFile } from './encoder';
import type { Folders } from './messages';
import type { Tokenize } from './words';

/** The encoder with our weights on top. */
export interface Network {
  tokenize: Tokenize;
  /** Reads the tokens of one text, or of a pair of texts. */
  run(first: readonly number[], second?: readonly number[]): Promise<Outputs>;
}

/** A head's answer: for the token at an index of the first text, or without one for the whole input. */
export type Outputs = <H extends Head>(head: H, tokenIndex?: number) => Distribution<ClassOf<H>>;

const OPEN_TOKEN = 101;
const CLOSE_TOKEN = 102;

/** `runtimeFolder` holds onnxruntime's WebAssembly files. */
export async function loadNetwork({ weightsFolder, encoderFolder }: Folders, runtimeFolder: string): Promise<Network> {
  const [graph, classesJson, encoderWeights, tokenizerJson] = await Promise.all([
    readFile(join(weightsFolder, 'tagger.onnx')),
    readFile(join(weightsFolder, 'classes.json'), 'utf8'),
    readEncoderFile(encoderFolder, ENCODER_WEIGHTS),
    readEncoderFile(encoderFolder, ENCODER_TOKENIZER),
  ]);
  const classes = classesSchema.parse(JSON.parse(classesJson));
  const tokenizer = new Tokenizer(JSON.parse(tokenizerJson.toString()) as object, {});

  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmPaths = `${pathToFileURL(runtimeFolder).href}/`;
  const session = await ort.InferenceSession.create(graph, {
    externalData: [{ path: ENCODER_WEIGHTS.name, data: encoderWeights }],
  });
  return { tokenize: tokenizerOf(tokenizer), run: runnerOf(session, classes) };
}

// These two are apart from `loadNetwork` so that no closure keeps the 91 MB file alive.
function tokenizerOf(tokenizer: Tokenizer): Tokenize {
  return (spelling) => tokenizer.encode(spelling, { add_special_tokens: false }).ids;
}

function runnerOf(session: ort.InferenceSession, classes: Classes): Network['run'] {
  let lastRun: Promise<unknown> = Promise.resolve();
  return async (first, second) => {
    const firstIds = [OPEN_TOKEN, ...first, CLOSE_TOKEN];
    const ids = second ? [...firstIds, ...second, CLOSE_TOKEN] : firstIds;
    const segments = ids.map((_, index) => (index < firstIds.length ? 0 : 1));
    // A session takes one run at a time. The pause lets a new request in between the windows of a long text.
    const run = lastRun
      .then(() => setImmediate())
      .then(() => session.run({ token_ids: toTensor(ids), segments: toTensor(segments) }));
    lastRun = Promise.allSettled([run]);
    return outputsOf(await run, classes);
  };
}

function toTensor(values: readonly number[]): ort.Tensor {
  return new ort.Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);
}

function outputsOf(tensors: ort.InferenceSession.ReturnType, classes: Classes): Outputs {
  return (head, tokenIndex) => {
    const names = classes[head];
    const row = tokenIndex === undefined ? 0 : tokenIndex + 1;
    return new Map(names.map((name, column) => [name, Number(tensors[head]?.data[row * names.length + column])]));
  };
}
