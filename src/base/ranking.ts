/** Turns a value into its distance from the mean of these, in standard deviations. NaN is missing, and counts as the mean. */
export function standardiser(values: Float64Array): (value: number | undefined) => number {
  let count = 0;
  let sum = 0;
  let squares = 0;
  for (let index = 0; index < values.length; index++) {
    const value = values[index] as number;
    if (Number.isNaN(value)) continue;
    count++;
    sum += value;
    squares += value * value;
  }
  const mean = sum / count;
  const deviation = Math.sqrt(squares / count - mean * mean);
  // Equal values leave a rounding error, not a spread.
  return (value = NaN) => (deviation > 1e-6 && !Number.isNaN(value) ? (value - mean) / deviation : 0);
}

/** The positions of the highest scores, best first and of equals the earliest, without sorting all of them. */
export function highest(scores: Float64Array, isEligible: (position: number) => boolean, limit: number): number[] {
  const best = (positions: number[]): number[] =>
    positions.sort((a, b) => (scores[b] as number) - (scores[a] as number)).slice(0, limit);
  let kept: number[] = [];
  let threshold = -Infinity;
  for (let position = 0; position < scores.length; position++) {
    if ((scores[position] as number) <= threshold || !isEligible(position)) continue;
    if (kept.push(position) < limit * 2) continue;
    kept = best(kept);
    threshold = scores[kept[limit - 1] as number] as number;
  }
  return best(kept);
}
