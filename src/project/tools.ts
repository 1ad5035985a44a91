import type { Attachment, Tool } from '../base/chat';
import type { Project } from './project';

/** A read-only tool for the model. */
export interface ProjectTool extends Tool {
  /** Rejects with a message that tells the model what was wrong. */
  run(input: object, signal: AbortSignal): Promise<Attachment>;
}

/** The same list for as long as the project is the same, since the tools are part of the prompt that Ollama caches. */
export function projectTools(_project: Project): ProjectTool[] {
  return [];
}
