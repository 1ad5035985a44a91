import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const EMBEDDER = 'all-minilm';
const MODELS = ['small', 'fast', 'big:cloud', EMBEDDER];

/** A server on loopback that speaks for Ollama, for the replies that no real model gives on demand. */
export async function startScriptedModels() {
  /** What the coming replies do, in order. `isEndless` sends the text and never finishes. */
  const script: { text?: string; error?: string; isEndless?: boolean }[] = [];
  const questions: { model: string; content: string }[] = [];

  const server = createServer(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : {};
    const send = (line) => response.write(`${JSON.stringify(line)}\n`);
    const say = (content, done) => send({ message: { role: 'assistant', content }, done });
    // Preloading, warming and learning all ask for a few tokens only.
    const isReply = request.url === '/api/chat' && body.options?.num_predict >= 1024;

    if (request.url === '/api/tags') send({ models: MODELS.map((name) => ({ name, digest: name })) });
    else if (request.url === '/api/show')
      send({ capabilities: [body.model === EMBEDDER ? 'embedding' : 'completion'] });
    else if (request.url === '/api/embed') send({ embeddings: body.input.map(embed) });
    else if (isReply) {
      questions.push({ model: body.model, content: body.messages.at(-1).content });
      const { text = 'Noted.', error, isEndless } = script.shift() ?? {};
      if (error) send({ error });
      else for (const word of text.split(/(?<= )/)) say(word, false);
      if (isEndless) return;
      if (!error) say('', true);
    } else if (request.url === '/api/chat') say('', true);
    else response.statusCode = 404;
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    host: `http://127.0.0.1:${server.address().port}`,
    script,
    questions,
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Unit vectors that are unrelated for different texts, which leaves recall to the keywords. */
function embed(text: string): number[] {
  return [...createHash('sha512').update(text).digest()].map((byte) => (byte % 2 ? 1 : -1) / 8);
}
