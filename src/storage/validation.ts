import type { z } from 'zod';
import { fileProblem } from './files';

export function validate<T>(path: string, schema: z.ZodType<T>, data: unknown): T {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const issues = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw fileProblem(path, `it is not valid (${issues.join('; ')}). Sunwell has left it untouched.`);
}

export function refuseNewerVersion(path: string, data: unknown, supported: number): void {
  const version = (data as { version?: unknown } | null)?.version;
  if (typeof version === 'number' && version > supported) {
    throw fileProblem(path, `it has format version ${version}, and this Sunwell reads ${supported}. Update Sunwell.`);
  }
}
