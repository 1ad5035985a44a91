import type { ClassOf, Distribution } from './classes';
import type { Guess, TaggedSpan, WeighedWord } from './port';
import { trimClause, type Word } from './words';

type Label = ClassOf<'label'>;

/** What the model makes of one word. All but `label` suppose that the word is in a span. */
export interface ScoredWord extends Omit<Word, 'tokens'> {
  label: Distribution<Label>;
  position: Distribution<ClassOf<'position'>>;
  scope: Distribution<ClassOf<'scope'>>;
  topic: Distribution<ClassOf<'topic'>>;
  binding: Distribution<ClassOf<'binding'>>;
}

/** Any other lone word in a longer text is no clause, but an "um" that took the label of the span beside it. */
const ONE_WORD_LABELS: readonly Label[] = ['accept', 'secret'];
const MIN_PROBABILITY = 0.3;
/** Handicaps `none`, so that a label wins from `MIN_PROBABILITY` up and callers can choose their own threshold. */
const NONE_WEIGHT = MIN_PROBABILITY / (1 - MIN_PROBABILITY);

/** Finds the spans among one window's words, as training/decode.py does. */
export function decodeSpans(words: readonly ScoredWord[]): TaggedSpan[] {
  // Most windows have no word that could lift a span to the least probability.
  if (words.every(({ label }) => (label.get('none') ?? 0) > 1 - MIN_PROBABILITY)) return [];
  const spans: TaggedSpan[] = [];
  let end = words.length;
  for (let run: Run | undefined = likeliestLabelling(words); run; run = run.previous) {
    const { label, start } = run;
    const inside = label === 'secret' ? words.slice(start, end) : trimClause(words.slice(start, end));
    end = start;
    const [first, last] = [inside.at(0), inside.at(-1)];
    const isClause = inside.length > 1 || ONE_WORD_LABELS.includes(label) || trimClause(words).length === 1;
    if (label === 'none' || !isClause || !first || !last) continue;
    spans.push({
      start: first.start,
      end: last.end,
      label,
      probability: mean(inside.map((word) => word.label)).get(label) ?? 0,
      personal: mean(inside.map((word) => word.scope)).get('global') ?? 0,
      topic: likeliest(mean(inside.map((word) => word.topic))),
      boundTo: likeliest(mean(inside.map((word) => word.binding))),
    });
  }
  return spans.filter((span) => span.probability >= MIN_PROBABILITY).reverse();
}

/** Beside these and `fact`, every label is an instruction or a wish. */
const NO_INSTRUCTION: readonly Label[] = ['none', 'retract', 'goal', 'accept', 'secret'];

export function weighWord({ start, end, label, topic }: ScoredWord): WeighedWord {
  let instructs = 0;
  for (const [name, probability] of label)
    if (!NO_INSTRUCTION.includes(name)) instructs += probability * (name === 'fact' ? (topic.get('rule') ?? 0) : 1);
  return { start, end, instructs };
}

/** A message's class from its windows': the surest one that stands out, or else `usual` at its least sure. */
export function decodeMessageClass<Value>(windows: readonly Distribution<Value>[], usual: Value): Guess<Value> {
  const guesses = windows.map(likeliest).sort((a, b) => b.probability - a.probability);
  return guesses.find((guess) => guess.value !== usual) ?? guesses.at(-1) ?? { value: usual, probability: 1 };
}

/** The last run of a labelling: words of one label from `start` on. `score` is the whole labelling's logarithm. */
interface Run {
  label: Label;
  start: number;
  score: number;
  previous?: Run;
}

/**
 * Viterbi's algorithm, where a span has one label and opens with a start. That splits adjacent spans, and carries a span
 * across a doubtful word, since the word after it is an unlikely start.
 */
function likeliestLabelling(words: readonly ScoredWord[]): Run {
  let best: Run = { label: 'none', start: 0, score: 0 };
  let runs = new Map<Label, Run>();
  for (const [index, word] of words.entries()) {
    const candidates = [...word.label].map(([label, probability]): Run => {
      const opened = { label, start: index, previous: best };
      if (label === 'none') return { ...opened, score: best.score + log(probability) + log(NONE_WEIGHT) };
      const run = runs.get(label);
      const opening = best.score + log(word.position.get('start'));
      const continuing = (run?.score ?? -Infinity) + log(word.position.get('inside'));
      return {
        ...(run && continuing > opening ? run : opened),
        score: Math.max(continuing, opening) + log(probability),
      };
    });
    runs = new Map(candidates.map((run) => [run.label, run]));
    best = candidates.reduce((a, b) => (b.score > a.score ? b : a));
  }
  return best;
}

function log(probability = 0): number {
  return Math.log(Math.max(probability, 1e-9));
}

function mean<Value>(distributions: readonly Distribution<Value>[]): Distribution<Value> {
  const means = new Map<Value, number>();
  for (const [value, probability] of distributions.flatMap((distribution) => [...distribution])) {
    means.set(value, (means.get(value) ?? 0) + probability / distributions.length);
  }
  return means;
}

function likeliest<Value>(distribution: Distribution<Value>): Guess<Value> {
  const [value, probability] = [...distribution].reduce((a, b) => (b[1] > a[1] ? b : a));
  return { value, probability };
}
