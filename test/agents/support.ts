import { directive } from '../style/support';

export const NEVER = new AbortController().signal;
export const BRIEF = directive('length:brief');
export const BY_HAND = { name: 'terminal agent', consent: 'started-by-hand' };

export const allow = (window, destination) =>
  window.fix({ kind: 'consent', label: 'Allow', destination }, () => {}, NEVER);
export const revoke = (window, destination) => window.act({ type: 'revoke', destination });
export const call = (window, tool, input = {}, caller = BY_HAND) =>
  window.callTool(`sunwell_${tool}`, input, caller, NEVER);

/** One request through the provider's side of the core. */
export async function relayed(window, request) {
  const [pieces, warnings] = [[], []];
  const onWarning = (problem) => warnings.push(problem);
  const messages = [{ role: 'user', content: 'Hello' }];
  for await (const piece of window.relay({ messages, onWarning, ...request }, NEVER)) pieces.push(piece);
  return { pieces, warnings };
}
