import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sunwell } from '../../src/app/api';

const list = (text: string): string[] => text.split(', ');

const SUBJECTS = list(
  "User, User's team, Priya, Odalys, Bartek, The billing service, The mobile app, The gateway, User's manager, The data team",
);
const VERBS = list(
  'uses, prefers, avoids, maintains, is learning, depends on, has dropped, documents, monitors, benchmarks',
);
const TOOLS = list(
  'Postgres, Redis, Kafka, Terraform, Rust, Kotlin, Svelte, Bazel, Grafana, Playwright, SQLite, gRPC, Nix, Django, Elixir, Vite, NATS, Zig, Helm, DuckDB',
);
const PURPOSES = list(
  'invoices, search, nightly reports, image uploads, feature flags, audit logs, load tests, session storage, webhooks, migrations',
);

/** Up to 20,000 different facts from few words, so that a query matches far more of them than it would in a real store. */
export function inventedFacts(amount: number): string[] {
  return PURPOSES.flatMap((purpose) =>
    TOOLS.flatMap((tool) =>
      VERBS.flatMap((verb) => SUBJECTS.map((subject) => `${subject} ${verb} ${tool} for ${purpose}`)),
    ),
  ).slice(0, amount);
}

/** Stores and embeds them. */
export async function importInventedFacts(sunwell: Sunwell, folder: string, amount: number): Promise<void> {
  const file = join(folder, 'facts.txt');
  writeFileSync(file, inventedFacts(amount).join('\n'));
  await sunwell.importFile(file);
  await sunwell.settle();
}

export const QUESTIONS_ON_FACTS = TOOLS.map(
  (tool, index) => `Does ${SUBJECTS[index % SUBJECTS.length]} still use ${tool} for ${PURPOSES[index % 5]}?`,
);
