/** When a hook gives up. Only a machine that is very busy gets there, since Ollama is given up on much sooner. */
export const DEADLINE_MS = Number(process.env.SUNWELL_HOOK_DEADLINE_MS) || 5000;
