/** What was read at one time. It stands until something is forgotten, in any window. */
export interface Basis {
  stands(): Promise<boolean>;
}

/** For when the record of forgettings cannot be read. */
export const NO_BASIS: Basis = { stands: () => Promise.resolve(false) };

/** When a commit is dropped. What the user asks for outright needs none of this. */
export interface Terms<Result> {
  /** What the change rests on, so that it cannot bring forgotten text back. */
  basis?: Basis;
  /** Nobody asked for it, so a pause keeps it out. */
  isUnasked?: boolean;
  otherwise(): Result | Promise<Result>;
}
