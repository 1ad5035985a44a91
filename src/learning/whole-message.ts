import { z } from 'zod';
import { terms } from '../base/terms';
import { type Range, trimClause } from '../base/text';
import { type Style, topicSchema, TRAIT_VALUES } from '../base/vocabulary';
import { ask, type Asker, type Task } from './asking';
import { type Candidate, locate } from './candidates';
import type { Prose } from '../archive/own-prose';
import { namedContext } from './plain-wishes';
import { piecesOf } from '../base/ranges';

const STYLES = Object.entries(TRAIT_VALUES).flatMap(([trait, values]) =>
  values.map((value) => `${trait}:${value}` as Style),
);

const MOST_IN_AN_ANSWER = { facts: 6, wishes: 4 };
/** Too short to hold more than one answer can. */
const FEW_CHARACTERS = 80;

const schema = z.object({
  facts: z.array(z.object({ quote: z.string(), topic: topicSchema })).max(MOST_IN_AN_ANSWER.facts),
  wishes: z
    .array(z.object({ quote: z.string(), style: z.enum([...STYLES, 'language', 'wish']) }))
    .max(MOST_IN_AN_ANSWER.wishes),
});

const TASK: Task<z.infer<typeof schema>> = {
  instruction: `Copy from a developer's message, word for word, each lasting fact about them or their project, and each standing wish about how you answer. Most messages have none. Styles: ${STYLES.join(' ')} language wish.`,
  examples: [
    ['why does this loop never end?', { facts: [], wishes: [] }],
    [
      'I teach at Brightmoor and my parrot is Ptolemy. Stop padding your replies.',
      {
        facts: [
          { quote: 'I teach at Brightmoor', topic: 'employer' },
          { quote: 'my parrot is Ptolemy', topic: 'pet' },
        ],
        wishes: [{ quote: 'Stop padding your replies', style: 'length:brief' }],
      },
    ],
    ['I need this to return a list, the build fails', { facts: [], wishes: [] }],
    [
      "it's Odalys here, port this. we use Bazel",
      {
        facts: [
          { quote: "it's Odalys here", topic: 'name' },
          { quote: 'we use Bazel', topic: 'stack' },
        ],
        wishes: [],
      },
    ],
  ],
  schema,
};

// A small model copies junk as readily as facts, so only the plainest statements are sure without the tagger.
const PLAIN_FACT =
  /^(?:I(?:['’]m| am) (?:an? |based |from |\p{Lu})|[Ii] (?:work|live|use|prefer|always|never)\b|[Mm]y \w+(?:['’]s name)? is (?:called |named )?\p{Lu}|[Mm]y name is|[Ww]e use\b)/u;
const PLAIN_WISH = /\b(?:answers|replies|responses|always|never|from now on)\b/i;
const PLAIN = 0.95;
const UNCERTAIN = 0.62;

/** Has the model find the spans. Only a quote that is in the user's own prose counts. */
export async function readWholeMessage(
  asker: Asker,
  prose: Prose,
  isTrusted: boolean,
): Promise<{ candidates: Candidate[]; notes: string[] }> {
  const reply = await quotesIn(asker, prose.text);
  const proposals = [
    ...reply.facts.map(({ quote, topic }) => ({ quote, topic, label: 'fact' as const })),
    ...reply.wishes.map(({ quote, style }) => ({ quote, topic: 'other' as const, label: style })),
  ];
  const candidates = proposals.flatMap(({ quote, topic, label }): Candidate[] => {
    const range = findQuote(prose.text, trimClause(quote));
    const located = range && locate(prose, range);
    if (!range || !located) return [];
    const isPlain = label === 'fact' ? PLAIN_FACT.test(located.quote) : PLAIN_WISH.test(located.context);
    const isPersonal =
      !['stack', 'rule', 'other'].includes(topic) || /^(?:I|my)\b(?!.*\b(?:project|repo|app)\b)/i.test(located.quote);
    return [
      {
        ...range,
        ...located,
        label,
        probability: isTrusted || isPlain ? PLAIN : UNCERTAIN,
        personal: Number(isPersonal),
        topic: { value: topic, probability: UNCERTAIN },
        boundTo: { value: namedContext(located.context) ?? 'general', probability: PLAIN },
      },
    ];
  });
  const dropped = proposals.length - candidates.length;
  return {
    candidates,
    notes: dropped > 0 ? [`${dropped} of the model's quotes were not in the user's own prose.`] : [],
  };
}

/** A full answer may have left some out, so the text is then read again in parts. */
async function quotesIn(asker: Asker, text: string): Promise<z.infer<typeof schema>> {
  const { reply } = await ask(asker, TASK, text, 300 + text.length);
  const isFull = reply.facts.length === MOST_IN_AN_ANSWER.facts || reply.wishes.length === MOST_IN_AN_ANSWER.wishes;
  if (!isFull || text.length <= FEW_CHARACTERS) return reply;
  const replies = [reply];
  for (const { start, end } of piecesOf(text, { start: 0, end: text.length }, Math.ceil(text.length * 0.6))) {
    replies.push(await quotesIn(asker, text.slice(start, end).trim()));
  }
  return {
    facts: distinct(replies.flatMap(({ facts }) => facts)),
    wishes: distinct(replies.flatMap(({ wishes }) => wishes)),
  };
}

function distinct<Found extends { quote: string }>(all: readonly Found[]): Found[] {
  return [...new Map(all.map((found) => [trimClause(found.quote).toLowerCase(), found])).values()];
}

/** A small model copies with slips ("I'am"), so a clause with the same telling words counts as the quote. */
function findQuote(text: string, quote: string): Range | undefined {
  // The lower case of "İ" is two characters, which would shift every later position.
  const folded = (original: string): string => original.replaceAll('İ', 'I').toLowerCase();
  const start = folded(text).indexOf(folded(quote));
  if (start >= 0) return { start, end: start + quote.length };
  const clause = [...text.matchAll(/[^,;.!?\n]+/g)].find(
    ([candidate]) => terms(candidate).join() === terms(quote).join(),
  );
  return clause && { start: clause.index, end: clause.index + clause[0].length };
}
