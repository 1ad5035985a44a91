import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Tokenizer } from '@huggingface/tokenizers';
// eslint-disable-next-line @typescript-eslint/no-require-imports -- its ES module needs import.meta, which a CommonJS bundle lacks
import ort = require('onnxruntime-web');
import { classesSchema, type Classes, type ClassOf, type Distribution, type Head } from './classes';
import { checkEncoder, ENCODER_TOKENIZER, ENCODER_WEIGHTS } from './encoder';
import type { Folders } from './messages';
import { TensorFile } from './tensor-file';
import { mergeWeights, wordEmbeddings } from './weights';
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
  await checkEncoder(encoderFolder);
  const encoder = new TensorFile(join(encoderFolder, ENCODER_WEIGHTS.name));
  const adapters = new TensorFile(join(weightsFolder, 'adapters.safetensors'));
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmPaths = `${pathToFileURL(runtimeFolder).href}/`;
  const session = await ort.InferenceSession.create(await readFile(join(weightsFolder, 'tagger.onnx')), {
    externalData: [{ path: ENCODER_WEIGHTS.name, data: mergeWeights(encoder, adapters) }],
  });
  const classes = classesSchema.parse(await readJson(join(weightsFolder, 'classes.json')));
  const tokenizer = new Tokenizer(await readJson(join(encoderFolder, ENCODER_TOKENIZER.name)), {});

  let lastRun: Promise<unknown> = Promise.resolve();
  return {
    tokenize: (spelling) => tokenizer.encode(spelling, { add_special_tokens: false }).ids,
    async run(first, second) {
      // A session takes one run at a time. The pause lets a new request in between the windows of a long text.
      const run = lastRun.then(() => setImmediate()).then(() => session.run(inputsOf(encoder, first, second)));
      lastRun = Promise.allSettled([run]);
      return outputsOf(await run, classes);
    },
  };
}

async function readJson(path: string): Promise<object> {
  return JSON.parse(await readFile(path, 'utf8')) as object;
}

function inputsOf(
  encoder: TensorFile,
  first: readonly number[],
  second?: readonly number[],
): ort.InferenceSession.FeedsType {
  const firstIds = [OPEN_TOKEN, ...first, CLOSE_TOKEN];
  const ids = second ? [...firstIds, ...second, CLOSE_TOKEN] : firstIds;
  const embeddings = wordEmbeddings(encoder, ids);
  return {
    embeddings: new ort.Tensor(embeddings, [1, ids.length, embeddings.length / ids.length]),
    token_ids: toTensor(ids),
    segments: toTensor(ids.map((_, index) => (index < firstIds.length ? 0 : 1))),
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
