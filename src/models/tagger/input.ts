/** One row of the network's input, laid out as training/batches.py does. */
export interface Input {
  tokens: number[];
  roles: number[];
}

const OPEN_TOKEN = 101;
const CLOSE_TOKEN = 102;
// A token's role is a sum of these. It is shared if both texts have it.
const IN_SECOND = 1;
const IN_PAIR = 2;
const SHARED = 4;

export function messageInput(window: readonly number[], context: readonly number[]): Input {
  return layOut(window, context, 0);
}

export function pairInput(earlier: readonly number[], later: readonly number[]): Input {
  return layOut(earlier, later, IN_PAIR);
}

function layOut(first: readonly number[], second: readonly number[], baseRole: number): Input {
  const shared = new Set(second.filter((token) => token > CLOSE_TOKEN && first.includes(token)));
  const tokens = [OPEN_TOKEN, ...first, CLOSE_TOKEN, ...(second.length > 0 ? [...second, CLOSE_TOKEN] : [])];
  const roles = tokens.map(
    (token, index) => baseRole + (index < first.length + 2 ? 0 : IN_SECOND) + (shared.has(token) ? SHARED : 0),
  );
  return { tokens, roles };
}
