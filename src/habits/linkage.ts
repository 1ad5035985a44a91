/**
 * Average linkage, by the nearest-neighbour chain: groups are joined while the mean likeness between their members is
 * at least `least`. `likeness` is a square table, row by row, and is used up.
 */
export function averageLinkage(likeness: Float32Array[], least: number): number[][] {
  const open = new Map(likeness.map((_, item) => [item, [item]]));
  const between = (one: number, other: number): number => likeness[one]?.[other] as number;
  const closed: number[][] = [];
  const chain: number[] = [];
  while (open.size > 0) {
    if (chain.length === 0) chain.push(open.keys().next().value as number);
    const [last, previous] = [chain.at(-1) as number, chain.at(-2)];
    const members = open.get(last) as number[];
    // On a tie the one before wins, or the chain could run in a circle.
    let [nearest, best] = previous === undefined ? [last, -Infinity] : [previous, between(last, previous)];
    for (const other of open.keys())
      if (other !== last && between(last, other) > best) [nearest, best] = [other, between(last, other)];
    if (!(best >= least)) {
      closed.push(members);
      open.delete(chain.pop() as number);
    } else if (nearest === previous) {
      const others = open.get(nearest) as number[];
      open.delete(nearest);
      const share = members.length / (members.length + others.length);
      for (const other of open.keys()) {
        const mean = share * between(last, other) + (1 - share) * between(nearest, other);
        (likeness[last] as Float32Array)[other] = (likeness[other] as Float32Array)[last] = mean;
      }
      members.push(...others);
      chain.length -= 2;
    } else {
      chain.push(nearest);
    }
  }
  return closed;
}
