/** One finding of `doctor`. Every string is plain text, and holds no memory. */
export interface Check {
  /** What was checked. Several findings may share it. */
  name: 'store' | 'safety copy' | 'ollama' | 'models' | 'encoder' | 'connections';
  /** With a `warning`, Sunwell works, but less well or less safely. */
  status: 'ok' | 'warning' | 'failed';
  message: string;
  /** What to do about it. Every finding but `ok` has one. */
  mend?: string;
}

export type Finding = Omit<Check, 'name'>;

export const fine = (message: string): Finding => ({ status: 'ok', message });
export const warning = (message: string, mend: string): Finding => ({ status: 'warning', message, mend });
export const failure = (message: string, mend: string): Finding => ({ status: 'failed', message, mend });
