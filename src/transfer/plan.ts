import type { Services } from '../knowledge/services';

export const FORMATS =
  "Sunwell imports its own .json export or a teammate's, ChatGPT's or Claude's export (the .zip, its folder or its conversations.json), a VS Code chat export, an agent's transcript in .jsonl, rules in .md, .mdc or .cursorrules, an identity in .yaml, or a .txt file with one fact a line.";

export interface Watch {
  onProgress?: (done: number, total: number) => void;
  signal?: AbortSignal;
}

export interface ImportOptions extends Watch {
  /** Keeps the project that an export was made in under its own path, rather than putting it into the open one. */
  keepsApart?: boolean;
}

export interface Preview {
  kind: 'export' | 'messages' | 'rules' | 'identity' | 'facts';
  /** What the file is. */
  title: string;
  /** What it holds, and what will become of that. */
  lines: string[];
  /** Set when all of it was imported before, or nothing in it is the user's own words. */
  isEmpty?: boolean;
  /** The project that an export was made in, if by default it would go into another one that is open now. */
  madeIn?: string;
  /** The folder, if the file is one part of an export whose other parts are there too. */
  partOf?: string;
}

/** A file that has been read and checked. */
export interface Plan extends Preview {
  /** Gives the report. Doing it again changes nothing, which is also how an interrupted import goes on. */
  carryOut: (services: Services, options: ImportOptions & Required<Watch>) => Promise<string[]>;
}
