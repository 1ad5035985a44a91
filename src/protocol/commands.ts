export interface CommandDeclaration {
  /** What follows the slash. */
  name: string;
  title: string;
  description: string;
  /** Acts on one chat, so from the palette it runs in the chat panel. */
  needsChat?: boolean;
}

/** Every slash command, for the participant, the panel, the command line and the palette. */
export const COMMANDS = [
  {
    name: 'review',
    title: 'Review Code',
    description: 'Review the selection, changes, a branch or files',
    needsChat: true,
  },
  { name: 'brainstorm', title: 'Brainstorm', description: 'Explore ideas', needsChat: true },
  { name: 'mode', title: 'Choose Mode', description: 'Lock a mode, or go back to auto' },
  { name: 'remember', title: 'Remember a Fact', description: 'Keep a fact or a wish outright' },
  { name: 'forget', title: 'Forget', description: 'Erase what mentions these words' },
  { name: 'memories', title: 'List Memories', description: 'List or search what is remembered' },
  { name: 'search', title: 'Search Chats', description: 'Search what you said in this project’s chats' },
  { name: 'habits', title: 'Show Habits', description: 'See what you keep saying, and make it a rule' },
  { name: 'goal', title: 'Set a Goal', description: 'Set a goal, or list the agenda' },
  { name: 'goal done', title: 'Complete a Goal', description: 'Mark a goal as done' },
  { name: 'goal next', title: 'Set a Next Action', description: 'Say what comes next for a goal' },
  { name: 'goal priority', title: 'Set a Priority', description: 'High, normal or low' },
  { name: 'goal reopen', title: 'Reopen a Goal', description: 'Take up a stale or done goal' },
  { name: 'goal drop', title: 'Drop a Goal', description: 'Take a goal off the agenda' },
  { name: 'why', title: 'Why This Answer', description: 'Show what the last reply rested on' },
  { name: 'soul', title: 'Choose Soul', description: 'Show which SOUL.md is in use, or approve one' },
  { name: 'persona', title: 'Show Persona', description: 'Show how steady Sunwell’s character is' },
  { name: 'persona exemplars', title: 'List Exemplars', description: 'List its best replies' },
  { name: 'persona pin', title: 'Pin an Exemplar', description: 'Use one in every chat, or unpin' },
  { name: 'persona remove', title: 'Remove an Exemplar', description: 'Take one out for good' },
  { name: 'persona audit', title: 'Check Audit Trail', description: 'Look for tampering' },
  { name: 'persona sign', title: 'Sign Exemplars', description: 'Confirm imported exemplars' },
  { name: 'persona rename', title: 'Rename Persona', description: 'Give it another name' },
  { name: 'persona evolve', title: 'Evolve Soul', description: 'Review a change to SOUL.md' },
  { name: 'inbox', title: 'Open Inbox', description: 'Accept or dismiss suggestions' },
  { name: 'identity', title: 'Show Identity', description: 'Show how Sunwell answers you, and why' },
  { name: 'identity rate', title: 'Rate Identity', description: 'Say how well it fits, 1 to 5' },
  { name: 'identity refresh', title: 'Refresh Identity', description: 'Word the guide anew' },
  { name: 'identity clear', title: 'Clear Identity', description: 'Erase it; facts stay' },
  { name: 'identity pause', title: 'Pause Learning', description: 'Stop in every window' },
  { name: 'identity resume', title: 'Resume Learning', description: 'Learn again' },
  { name: 'identity export', title: 'Export', description: 'Give all that is kept about you, as JSON' },
  { name: 'identity history', title: 'Identity History', description: 'List the versions' },
  { name: 'identity restore', title: 'Restore Identity', description: 'Go back to a version' },
  { name: 'user', title: 'Switch User', description: 'Switch to another person, or add one' },
  { name: 'incognito', title: 'Incognito Chat', description: 'Chat without a log or any learning', needsChat: true },
  { name: 'isolate', title: 'Isolate Workspace', description: 'Keep this project apart, or stop' },
  { name: 'stats', title: 'Show Statistics', description: 'Read the local telemetry' },
  { name: 'erase', title: 'Erase Everything', description: 'Erase all that is kept about you' },
  { name: 'help', title: 'List Commands', description: 'List the commands' },
] as const satisfies readonly CommandDeclaration[];

export type CommandName = (typeof COMMANDS)[number]['name'];

/** In the palette, a command is `sunwell.` and this id. */
export function idOf(name: string): string {
  return name.replace(' ', '.');
}
