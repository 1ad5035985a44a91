import { type Context, createContext, Script } from 'node:vm';
import { LIMITS } from '../base/limits';
import { refusal } from '../base/problem';
import { BUILT_IN_MODES, type Mode } from '../base/vocabulary';
import type { IdentityFile } from './identity-file';

export interface ModeDefinition {
  name: Mode;
  isBuiltIn: boolean;
  /** Whether the user wrote `prompt`. */
  isCustomised: boolean;
  prompt: string;
  trigger: string;
}

const BUILT_IN_PROMPTS = new Map([
  [
    'code-review',
    'This is a code review. Name the real problems, worst first: bugs, security, then clarity. For each, say where it is and how to fix it. If the code is fine, say so.',
  ],
  [
    'brainstorm',
    'This is a brainstorm. Offer several really different ideas, bold ones too. Build on what the user suggests, and save judgement for later.',
  ],
]);

/** The built-in modes, `general` first, then the user's own. Later files override earlier ones. */
export function defineModes(files: readonly IdentityFile[]): ModeDefinition[] {
  const overrides = new Map(
    files
      .flatMap((file) => Object.entries(file.context_overrides ?? {}))
      .map(([name, override]) => [modeName(name), override]),
  );
  return [...new Set([...BUILT_IN_MODES, ...overrides.keys()])].map((name) => ({
    name,
    isBuiltIn: isBuiltIn(name),
    isCustomised: overrides.has(name),
    prompt: overrides.get(name)?.prompt ?? BUILT_IN_PROMPTS.get(name) ?? '',
    // A built-in mode is detected by meaning: "review|audit|check" would fire on "git checkout".
    trigger: isBuiltIn(name) ? '' : (overrides.get(name)?.trigger ?? ''),
  }));
}

/** "Code Review", "code_review" and "review" all name `code-review`. */
export function modeName(typed: string): Mode {
  const name = typed
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');
  return name === 'review' ? 'code-review' : name;
}

export function isBuiltIn(name: string): boolean {
  return BUILT_IN_MODES.some((builtIn) => builtIn === name);
}

const ATTEMPT_MS = 20;
/** Counted in processor time, so that a busy machine does not get a sound pattern dropped. */
const TOO_SLOW_MS = 30;
/** A script is the one thing that Node can interrupt in the middle of a regular expression. */
const TEST = new Script('pattern.test(prose)');

/** Finds the mode whose trigger matches. A pattern that runs out of time is reported and not tried again. */
export class Triggers {
  private readonly tooSlow = new Set<string>();
  private context?: Context;

  constructor(private readonly onTooSlow: (mode: Mode) => void) {}

  match(modes: readonly ModeDefinition[], prose: string): Mode | undefined {
    return modes.find((mode) => mode.trigger && !this.isTooSlow(mode) && this.test(mode, prose))?.name;
  }

  isTooSlow({ trigger }: ModeDefinition): boolean {
    return this.tooSlow.has(trigger);
  }

  private test({ name, trigger }: ModeDefinition, prose: string): boolean {
    const context = Object.assign((this.context ??= createContext()), { pattern: new RegExp(trigger, 'i'), prose });
    const start = process.cpuUsage();
    for (let attempt = 0; attempt < 2 || millisecondsSince(start) < TOO_SLOW_MS; attempt++) {
      try {
        return TEST.runInContext(context, { timeout: ATTEMPT_MS }) === true;
      } catch {
        // Out of time, or of stack.
      }
    }
    this.tooSlow.add(trigger);
    this.onTooSlow(name);
    return false;
  }
}

function millisecondsSince(start: NodeJS.CpuUsage): number {
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The file with these modes added, each in the place of one that has its name in any spelling. */
export function withModes(own: IdentityFile, modes: NonNullable<IdentityFile['context_overrides']>): IdentityFile {
  const overrides = { ...own.context_overrides };
  for (const [name, mode] of Object.entries(modes))
    overrides[Object.keys(overrides).find((key) => modeName(key) === modeName(name)) ?? name] = mode;
  if (Object.keys(overrides).length > LIMITS.modes)
    throw refusal(`There can be at most ${LIMITS.modes} modes. Remove one first.`);
  return { ...own, context_overrides: overrides };
}

export function withoutMode(own: IdentityFile, name: string): IdentityFile {
  const others = Object.entries(own.context_overrides ?? {}).filter(([key]) => modeName(key) !== modeName(name));
  return { ...own, context_overrides: Object.fromEntries(others) };
}
