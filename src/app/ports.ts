import type { Problem } from '../base/problem';
import type { Settings } from '../base/settings';
import type { Secrets } from '../character/attestation';
import type { Project } from '../project/project';

/** What a host gives to `createSunwell`. */
export interface Ports {
  /** The global storage folder. */
  storage: string;
  /** Keeps a copy of the store in the user's data folder, and restores from it. `warn` is told when that falls behind. */
  safetyCopy?: { dataFolder: string; warn: (problem: Problem) => void };
  /** The open project. `storage` is where its data goes, unless an earlier window already chose a folder for `uri`. */
  workspace?: { uri: string; storage?: string };
  /** The open folders, for the model's tools, reviews and a SOUL.md. */
  project?: Project;
  /** Set by a host that takes the next message only after `settle`, so that learning need not leave gaps for replies. */
  waitsForLearning?: boolean;
  /** What an editor connects follows its settings. The command line's flags stay as they were given. */
  isEditor?: boolean;
  /** Holds the key that signs exemplars. Without it, new ones stay candidates. */
  secrets?: Secrets;
  /** The token for the Ollama at this address, if it has one. Asked at each request. */
  hostToken?: (address: string) => Promise<string | undefined>;
  /** The folder that holds `dist/` and `assets/`. */
  installation: string;
  /** Read at each use, so that a change takes effect at once. */
  settings(): Settings;
  /** Diagnostics. Never given a user's text. */
  log(line: string): void;
}
