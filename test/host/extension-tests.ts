import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { userSettings } from '../../src/vscode/settings';
import { eventually, extension, joined } from './support';

const { executeCommand } = vscode.commands;
const activeDocument = () => vscode.window.activeTextEditor?.document;
const model = (id) => eventually(id, async () => (await vscode.lm.selectChatModels({ vendor: 'sunwell', id }))[0]);

/** The activated extension, seen through the editor's API alone. */
export const extensionTests = {
  async 'registers every command that it declares'() {
    await extension().activate();
    const registered = await vscode.commands.getCommands();
    const declared = extension().packageJSON.contributes.commands.map(({ command }) => command);
    assert.ok(declared.includes('sunwell.identity.pause'));
    assert.deepEqual(
      declared.filter((command) => !registered.includes(command)),
      [],
    );
  },

  async "lists Ollama's chat models, and no embedding model"() {
    await model('smollm2:135m');
    const names = (await vscode.lm.selectChatModels({ vendor: 'sunwell' })).map(({ name }) => name);
    assert.equal(names.sort((a, b) => a.localeCompare(b))[0], '(Sunwell Auto)');
    assert.ok(!names.some((name) => name.includes('minilm')));
  },

  async 'streams a reply from the automatic model'() {
    const question = vscode.LanguageModelChatMessage.User('What is the capital of France? Answer in one word.');
    assert.match(await joined((await (await model('sunwell auto')).sendRequest([question])).text), /\w/);
  },

  async "reads the user's settings and ignores a workspace's"() {
    const file = vscode.Uri.joinPath(vscode.workspace.workspaceFolders![0]!.uri, '.vscode', 'settings.json');
    const settings = { 'editor.tabSize': 7, 'sunwell.model': 'planted', 'sunwell.telemetry.enabled': true };
    await vscode.workspace.fs.writeFile(file, Buffer.from(JSON.stringify(settings)));
    await eventually('the settings', () => vscode.workspace.getConfiguration('editor').get('tabSize') === 7);
    assert.equal(userSettings(extension()).model, 'smollm2:135m');
    assert.equal(userSettings(extension())['telemetry.enabled'], undefined);
  },

  async 'follows a change of the settings at once'() {
    const setWindow = (tokens) => vscode.workspace.getConfiguration('sunwell').update('contextTokens', tokens, true);
    const room = async () => (await model('smollm2:135m')).maxInputTokens;
    const before = await room();
    await setWindow(4096);
    await eventually('half the window', async () => (await room()) === before / 2);
    await setWindow(undefined);
  },

  async 'opens the soul and the identity for editing'() {
    await executeCommand('sunwell.editSoul');
    assert.match(activeDocument()!.fileName, /SOUL\.md$/);
    await executeCommand('sunwell.editIdentity');
    assert.match(activeDocument()!.fileName, /sunwell-identity\.yaml$/);
    assert.match(activeDocument()!.getText(), /^version: 1$/m);
  },

  async 'shows a long result as a page that is not a file'() {
    await executeCommand('sunwell.help');
    const page = await eventually('the page', activeDocument);
    assert.equal(page.uri.scheme, 'sunwell');
    assert.match(page.getText(), /\/identity pause/);
  },

  async 'opens the chat panel'() {
    await executeCommand('sunwell.openChat');
    await eventually('the panel', () =>
      (vscode.window.tabGroups.activeTabGroup.activeTab?.input as vscode.TabInputWebview)?.viewType?.endsWith(
        'sunwell.chat',
      ),
    );
  },
};
