import * as vscode from 'vscode';

interface Manifest {
  contributes: { configuration: { properties: Record<string, unknown> } };
}

/** What the user has set, by name without the prefix. A workspace's values are never read. */
export function userSettings(extension: vscode.Extension<unknown>): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration();
  const keys = Object.keys((extension.packageJSON as Manifest).contributes.configuration.properties);
  return Object.fromEntries(
    keys
      .map((key) => [key.replace(/^sunwell\./, ''), configuration.inspect(key)?.globalValue] as const)
      .filter(([, value]) => value !== undefined),
  );
}
