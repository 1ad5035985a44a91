const LOCK_FILE =
  /(?:^|\/)(?:[^/]+\.(?:lockb?|lockfile)|[^/]+[-.]lock\.(?:json|yaml|hcl)|npm-shrinkwrap\.json|go\.sum)$/i;
const GENERATED_FILE =
  /(?:^|\/)(?:node_modules|dist|__generated__)\/|\.(?:min\.(?:js|css)|(?:js|css|ts)\.map|snap|pb\.(?:go|cc|h)|g\.(?:dart|cs)|generated\.\w+)$|_pb2\.py$/i;
const GENERATED_MARK = /^\W*(?:@generated\b|auto-?generated\b|.{0,120}\bgenerated\b.{0,120}\bdo not (?:edit|modify))/im;

/** Says so if nobody wrote this file, going by its name and by its first lines. */
export function machineMade(path: string, start = ''): 'lock file' | 'generated' | undefined {
  if (LOCK_FILE.test(path)) return 'lock file';
  return GENERATED_FILE.test(path) || GENERATED_MARK.test(start.slice(0, 500)) ? 'generated' : undefined;
}
