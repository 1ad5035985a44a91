/**
 * Runs `work` one at a time. Calls that come during a run share a single further run, so a burst of changes costs two
 * reads, and an older read never lands after a newer one.
 */
export function coalesce(work: () => Promise<void>): () => Promise<void> {
  let last: Promise<void> = Promise.resolve();
  let isWaiting = false;
  const run = (): Promise<void> => {
    isWaiting = false;
    return work();
  };
  return () => {
    if (!isWaiting) last = last.then(run, run);
    isWaiting = true;
    return last;
  };
}
