import * as vscode from 'vscode';
import type { Project } from '../project/project';

/** The open folders, as the core reads them. */
export const PROJECT: Project = {
  folders: () =>
    (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : [])),
  elsewhere: () =>
    (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === 'file' ? [] : uri.toString())),
  isTrusted: () => vscode.workspace.isTrusted,
};

/** The one URI that stands for this window's workspace. */
export function workspaceUri(): vscode.Uri | undefined {
  return vscode.workspace.workspaceFile ?? vscode.workspace.workspaceFolders?.[0]?.uri;
}
