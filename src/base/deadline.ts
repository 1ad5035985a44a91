/** The signal, which also aborts after a time. Not `AbortSignal.timeout`: inside `any`, Node 20 collects it as garbage. */
export function withDeadline(signal: AbortSignal, milliseconds: number): AbortSignal {
  const late = new AbortController();
  const reason = new DOMException(`It took more than ${milliseconds / 1000} seconds.`, 'TimeoutError');
  setTimeout(() => late.abort(reason), milliseconds).unref();
  return AbortSignal.any([signal, late.signal]);
}
