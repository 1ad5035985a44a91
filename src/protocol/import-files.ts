/** How the names of the files end that can be imported. */
export const IMPORT_EXTENSIONS = [
  'zip',
  'json',
  'jsonl',
  'md',
  'markdown',
  'mdc',
  'cursorrules',
  'windsurfrules',
  'clinerules',
  'yaml',
  'yml',
  'txt',
];
