export interface FrontMatter {
  /** The file with blank lines in its place, so that lines keep their numbers. */
  body: string;
  /** The patterns of the only paths for which the file holds. */
  paths: string[];
}

const FRONT_MATTER = /^\s*---[ \t]*\n(?:((?:#.*\n|[ \t]*\n){0,20}[\w-]+[ \t]*:[^]*?)\n)?---[ \t]*(?=\n|$)/;

/** Cursor's `globs`, Copilot's `applyTo` and Claude Code's `paths`. Not as YAML, which Cursor's `globs: *.ts` is not. */
export function splitFrontMatter(text: string): FrontMatter {
  const [whole, fields = ''] = FRONT_MATTER.exec(text) ?? [];
  // "Never:" and a list between two ruled lines look much the same.
  if (!whole || /^(?:never|always|avoid|do|rules):/i.test(fields)) return { body: text, paths: [] };
  const body = whole.replace(/[^\n]+/g, '') + text.slice(whole.length);
  if (/^alwaysApply[ \t]*:[ \t]*["']?true/im.test(fields)) return { body, paths: [] };
  const value = /^(?:globs|applyTo|paths)[ \t]*:(.*(?:\n(?:[ \t-].*)?)*)/im.exec(fields)?.[1] ?? '';
  const list = value
    .replace(/(?:^|[ \t])#.*/gm, '')
    .replace(/^[ \t]*- /gm, '')
    .trim()
    .replace(/^\[(?![^\]]*\][^\s,])([^]*)\]$|^[>|]-?/, '$1');
  // A comma within braces is part of its pattern.
  const paths = (list.match(/(?:\{[^{}\n]*\}|[^,\n"'])+/g) ?? []).map((path) => path.trim()).filter(Boolean);
  const isEverywhere = paths.some((path) => /^(?:\*\*(?:\/\*)?|\*|null)$/.test(path));
  return { body, paths: isEverywhere ? [] : paths };
}
