import { join } from 'node:path';

/** The variables that make `folder` the home, so that what is under test finds no real store, data or agent. */
export function homeIn(folder) {
  return {
    HOME: folder,
    USERPROFILE: folder,
    APPDATA: join(folder, 'AppData', 'Roaming'),
    LOCALAPPDATA: join(folder, 'AppData', 'Local'),
    XDG_CONFIG_HOME: join(folder, '.config'),
    XDG_DATA_HOME: join(folder, '.local', 'share'),
    FLATPAK_ID: '',
    SUNWELL_DATA: '',
    CLAUDE_CONFIG_DIR: '',
    CODEX_HOME: '',
    GEMINI_CLI_HOME: '',
  };
}
