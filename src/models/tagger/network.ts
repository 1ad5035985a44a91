import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { InferenceSession } from 'onnxruntime-node';
import { inBatches } from './batching';
import type { Classes, ClassOf, Distribution, Head } from './classes';
import type { Input } from './input';
import type { RuntimeName } from './messages';
import { openSession, type Session } from './runtime';
import { createTokenizer } from './tokenizer';
import type { Tokenize } from './words';

export interface Network {
  runtime: RuntimeName;
  tokenize: Tokenize;
  /** The answer does not depend on which other inputs share the batch. */
  run(input: Input): Promise<Outputs>;
}

/** A head's answer: for the token at an index of the first text, or without one for the whole input. */
export type Outputs = <H extends Head>(head: H, tokenIndex?: number) => Distribution<ClassOf<H>>;

export async function loadNetwork(weightsFolder: string): Promise<Network> {
  const classes = JSON.parse(await readFile(join(weightsFolder, 'classes.json'), 'utf8')) as Classes;
  const tokens = await readFile(join(weightsFolder, 'tokens.txt'), 'utf8');
  const session = await openSession(weightsFolder);
  return {
    runtime: session.runtime,
    tokenize: createTokenizer(tokens.split(/\r?\n/)),
    run: inBatches((inputs) => runBatch(session, classes, inputs)),
  };
}

async function runBatch(session: Session, classes: Classes, inputs: Input[]): Promise<(row: number) => Outputs> {
  const tensors = await session.run({
    token_ids: inputs.map(({ tokens }) => tokens),
    roles: inputs.map(({ roles }) => roles),
    positions: inputs.map(({ tokens }) => [...tokens.keys()]),
  });
  return (row) => outputsOf(tensors, row, classes);
}

function outputsOf(tensors: InferenceSession.ReturnType, row: number, classes: Classes): Outputs {
  return <H extends Head>(head: H, tokenIndex = -1) => {
    const { data = [], dims = [] } = tensors[head] ?? {};
    const names: ClassOf<H>[] = classes[head];
    const offset = (row * (dims[1] ?? 0) + tokenIndex + 1) * names.length;
    const distribution = new Map<ClassOf<H>, number>();
    names.forEach((name, column) => distribution.set(name, Number(data[offset + column])));
    return distribution;
  };
}
