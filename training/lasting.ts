// Fits src/archive/lasting-weights.json to the tagger's labelled messages.
// Usage: npx tsx training/lasting.ts [--data FOLDER] [--without SOURCE,...] [--output FILE]
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { featuresOf, oddsOf } from '../src/archive/lasting';
import { sentenceRanges } from '../src/base/text';

interface Example {
  source: string;
  features: string[];
  target: number;
  weight: number;
}

/** Real messages are few, and they are what the archive holds. */
const FOLDERS = { messages: 1, working: 2, real: 2 };
/** A word of fewer writers than this tells who wrote it, and not what it does. */
const FEWEST_SOURCES = 5;
const MOST_WEIGHTS = 2000;
const EPOCHS = 150;
const SHRINKING = 3;

const { values: options } = parseArgs({
  options: {
    data: { type: 'string', default: join(__dirname, 'data') },
    without: { type: 'string', default: '' },
    output: { type: 'string', default: join(__dirname, '../src/archive/lasting-weights.json') },
  },
});

/** Facts, rules and decisions last, and so does taking one back. A wish on style has its own way into a prompt. */
function targetOf(label: string): number {
  return /^(?:me:|project:|fact|accept|retract)/.test(label) ? 1 : /^(?:maybe|wish|goal)/.test(label) ? 0.5 : 0;
}

function sentencesIn(line: string): Pick<Example, 'features' | 'target'>[] {
  const marked = (line.split(' ⟫ ').at(-1) ?? '').replace(/^(?:%\S+ )+/, '').replaceAll('\\n', '\n');
  let text = '';
  const targets: number[] = [];
  for (const [, label = '', span, plain] of marked.matchAll(/⟦([^|]*)\|([^⟧]*)⟧|([^⟦]+)/g)) {
    text += span ?? plain;
    while (targets.length < text.length) targets.push(targetOf(label));
  }
  return sentenceRanges(text)
    .filter(({ start, end }) => /\p{L}/u.test(text.slice(start, end)))
    .map(({ start, end }) => ({
      features: featuresOf(text.slice(start, end)),
      target: Math.max(...targets.slice(start, end)),
    }));
}

/** Logistic regression, by full-batch Adagrad, so that the same data gives the same weights. */
function fit(examples: readonly Example[], features: readonly string[]): Map<string, number> {
  const numberOf = new Map(features.map((feature, index) => [feature, index]));
  const numbered = examples.map((example) => example.features.flatMap((feature) => numberOf.get(feature) ?? []));
  const [weights, squares] = [new Float64Array(features.length), new Float64Array(features.length)];
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const slopes = weights.map((weight) => SHRINKING * weight);
    examples.forEach(({ target, weight }, at) => {
      const own = numbered[at] ?? [];
      const error = 1 / (1 + Math.exp(-own.reduce((sum, index) => sum + (weights[index] ?? 0), 0))) - target;
      for (const index of own) (slopes[index] as number) += weight * error;
    });
    slopes.forEach((slope, index) => {
      (squares[index] as number) += slope * slope;
      (weights[index] as number) -= (0.5 * slope) / Math.sqrt((squares[index] as number) + 1e-9);
    });
  }
  return new Map(features.map((feature, index) => [feature, Number(weights[index]?.toFixed(2))]));
}

const all = Object.entries(FOLDERS).flatMap(([folder, weight]) =>
  readdirSync(join(options.data, folder))
    .filter((name) => name.endsWith('.txt') && name !== 'LICENSES.txt')
    .flatMap((name) =>
      readFileSync(join(options.data, folder, name), 'utf8')
        .split('\n')
        .flatMap(sentencesIn)
        .map((sentence): Example => ({ ...sentence, weight, source: basename(name, '.txt') })),
    ),
);
const isLeftOut = ({ source }: Example): boolean => options.without.split(',').includes(source);
const examples = all.filter((example) => !isLeftOut(example));
const sourcesOf = new Map<string, Set<string>>();
for (const { features, source } of examples)
  for (const feature of features) sourcesOf.set(feature, (sourcesOf.get(feature) ?? new Set()).add(source));
const common = [...sourcesOf].filter(([, { size }]) => size >= FEWEST_SOURCES).map(([feature]) => feature);
const rough = fit(examples, common);
const worth = (feature: string): number =>
  Math.abs(rough.get(feature) ?? 0) * Math.sqrt(sourcesOf.get(feature)?.size ?? 0);
const weights = fit(
  examples,
  common
    .toSorted((a, b) => worth(b) - worth(a))
    .slice(0, MOST_WEIGHTS)
    .sort(),
);
writeFileSync(options.output, `${JSON.stringify(Object.fromEntries(weights))}\n`);

const [lasting = [], passing = []] = [1, 0].map((wanted) =>
  all.filter((one) => isLeftOut(one) && one.target === wanted).map(({ features }) => oddsOf(features, weights)),
);
const rankedRight = lasting.reduce((sum, odds) => sum + passing.filter((other) => other < odds).length, 0);
console.log(JSON.stringify({ sentences: examples.length, leftOutAuc: rankedRight / lasting.length / passing.length }));
