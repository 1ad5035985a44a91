import { channel } from 'node:diagnostics_channel';
import { modelFailure, type SunwellError } from '../base/problem';
import { MINUTE } from '../base/time';

/**
 * Ollama sends nothing, not even headers, while it loads a model or reads a prompt, which takes a slow processor minutes.
 * So this is as long as it can be: at five minutes, Node gives up by itself, and without saying why.
 */
const LONGEST_SILENCE_MS = 5 * MINUTE - 5000;
const NOTICE_MS = MINUTE / 2;

/** Carries a line of text for each half minute in which a request hears nothing, for a host with no spinner to show. */
export const silenceNotices = channel('sunwell:silence');

/** Gives what a request streams, and fails if Ollama falls silent. However the loop ends, the request is closed. */
export async function* unlessSilent<Piece>(
  model: string,
  signal: AbortSignal,
  send: (signal: AbortSignal) => Promise<AsyncIterable<Piece> | Iterable<Piece>>,
): AsyncGenerator<Piece> {
  const ending = new AbortController();
  let stopListening = timeSilence(model, ending);
  try {
    for await (const piece of await send(AbortSignal.any([signal, ending.signal]))) {
      // The time that the reader takes is not Ollama's.
      stopListening();
      yield piece;
      stopListening = timeSilence(model, ending);
    }
  } catch (error) {
    throw ending.signal.aborted ? silent(model) : error;
  } finally {
    stopListening();
    ending.abort();
  }
}

function timeSilence(model: string, ending: AbortController): () => void {
  let seconds = 0;
  const notice = setInterval(() => {
    seconds += NOTICE_MS / 1000;
    silenceNotices.publish(`Waiting for ${model}: nothing from Ollama for ${seconds} seconds.`);
  }, NOTICE_MS);
  const limit = setTimeout(() => ending.abort(), LONGEST_SILENCE_MS);
  return () => {
    clearInterval(notice);
    clearTimeout(limit);
  };
}

function silent(model: string): SunwellError {
  return modelFailure(
    `Ollama sent nothing from ${model} for ${Math.round(LONGEST_SILENCE_MS / MINUTE)} minutes. On a slow machine, try again or choose a smaller model. Otherwise restart Ollama.`,
  );
}
