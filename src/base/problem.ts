import { z } from 'zod';

/** The one step that removes a problem. */
export const fixSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('install-ollama'), label: z.string() }),
  z.object({ kind: z.literal('start-ollama'), label: z.string() }),
  /** Downloads these Ollama models, or with none, the tagger's encoder. */
  z.object({ kind: z.literal('download'), label: z.string(), models: z.array(z.string()) }),
  z.object({ kind: z.literal('consent'), label: z.string(), destination: z.string() }),
  z.object({ kind: z.literal('open-settings'), label: z.string() }),
  z.object({ kind: z.literal('open-file'), label: z.string(), path: z.string() }),
  z.object({ kind: z.literal('retry'), label: z.string() }),
]);
export type Fix = z.infer<typeof fixSchema>;

export interface Problem {
  kind:
    | 'ollama-missing'
    | 'ollama-stopped'
    | 'model-missing'
    | 'encoder-missing'
    | 'model-failed'
    | 'consent'
    | 'storage'
    | 'input'
    | 'unexpected';
  /** Plain text that names the cause and says what to do. */
  message: string;
  fix?: Fix;
}

export class SunwellError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function refusal(message: string): SunwellError {
  return new SunwellError({ kind: 'input', message });
}

/** Checks the shape and not the class, because the extension and the core are separate bundles. */
export function problemOf(error: unknown): Problem {
  if (error instanceof Error && 'problem' in error) return (error as SunwellError).problem;
  return { kind: 'unexpected', message: messageOf(error) };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
