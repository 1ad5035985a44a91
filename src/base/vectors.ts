/** A unit vector, as bytes to be multiplied by `scale`. */
export interface Vector {
  values: Int8Array;
  scale: number;
}

export function quantise(vector: readonly number[]): Vector {
  const scale = vector.reduce((most, value) => Math.max(most, Math.abs(value)), Number.EPSILON) / 127;
  return { scale, values: new Int8Array(vector.map((value) => Math.round(value / scale))) };
}

/** Nearly all of recall's time is spent here. Four sums let the processor work on four products at once. */
export function dot(query: Float32Array, { values, scale }: Vector): number {
  const length = Math.min(query.length, values.length);
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let index = 0;
  for (; index + 3 < length; index += 4) {
    a += (query[index] as number) * (values[index] as number);
    b += (query[index + 1] as number) * (values[index + 1] as number);
    c += (query[index + 2] as number) * (values[index + 2] as number);
    d += (query[index + 3] as number) * (values[index + 3] as number);
  }
  for (; index < length; index++) a += (query[index] as number) * (values[index] as number);
  return (a + b + c + d) * scale;
}

export function cosine(one: Vector, other: Vector): number {
  return dot(new Float32Array(one.values), other) * one.scale;
}
