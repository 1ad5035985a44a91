import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { estimateTokens } from '../../src/base/tokens';
import { parseHost } from '../../src/models/host';
import { OllamaServer } from '../../src/models/ollama-server';
import { testHost } from '../support/ollama-server';

const start = (path) => readFileSync(path, 'utf8').slice(0, 700);
const TEXTS = {
  prose: start('LICENSE'),
  chat: start('training/data/messages/rambling-founder.txt').replace(/⟦[^|]*\||⟧/g, ''),
  German:
    'Die Datenbankverbindung bricht beim nächtlichen Abgleich ab, obwohl wir die Zeitüberschreitung verdoppelt haben. Kannst du mir erklären, woran das liegt?',
  TypeScript: start('src/storage/journal.ts'),
  Python: start('training/batches.py'),
  JSON: start('package-lock.json'),
  'regular expressions': start('src/base/named-secrets.ts'),
  C: 'static int fd_dup(int fd, sockaddr_t *sa) {\n\tif (fcntl(fd, F_GETFL) < 0) return -errno;\n\tmemcpy(buf, sa->ptr, strnlen(sa->ptr, sz));\n\treturn sprintf(dst, "%zu", cnt);\n}',
  Chinese:
    '我叫林小舟，在杭州工作。数据库连接在夜间同步时总是断开，即使把超时时间加倍也没有用。你能解释一下原因，并给出修改建议吗？',
};

async function countedByModel(content) {
  const request = {
    model: 'smollm2:135m',
    messages: [{ role: 'user', content }],
    options: { num_ctx: 8192, num_predict: 1 },
  };
  for await (const response of new OllamaServer(parseHost(testHost())).chat(request, new AbortController().signal)) {
    if (response.done) return response.prompt_eval_count;
  }
}

test.each(Object.entries(TEXTS))(
  'before any calibration, the estimate for %s is at most a twentieth under the count',
  async (_, text) => {
    const counted = (await countedByModel(text)) - (await countedByModel('a')) + 1;
    expect(estimateTokens(text)).toBeGreaterThanOrEqual(counted * 0.95);
    expect(estimateTokens(text)).toBeLessThan(counted * 2);
  },
);
