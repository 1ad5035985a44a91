/** Memories are nobody else's business on a shared machine. */
export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;
