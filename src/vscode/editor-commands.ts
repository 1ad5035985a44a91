/** The palette's commands that are no slash command: each title by its id, without the `sunwell.` prefix. */
export const EDITOR_COMMANDS = {
  openChat: 'Open Chat',
  addToChat: 'Add to Chat',
  reviewCode: 'Review Selection or File',
  reviewChanges: 'Review Uncommitted Changes',
  reviewStaged: 'Review Staged Changes',
  reviewBranch: 'Review This Branch',
  showSidebar: 'Show Sidebar',
  setUp: 'Set Up',
  chooseEncoderFolder: 'Choose Encoder Folder',
  checkExtractionModel: 'Check Extraction Model',
  editSoul: 'Edit Soul',
  editIdentity: 'Edit Identity',
  import: 'Import',
  showLog: 'Show Log',
} as const;
