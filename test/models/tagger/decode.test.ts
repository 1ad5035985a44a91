import { describe, expect, test } from 'vitest';
import { decodeMessageClass, decodeSpans, type ScoredWord } from '../../../src/models/tagger/decode';
import type { SpanLabel } from '../../../src/models/tagger/port';

const distribution = <Value extends string>(shares: Partial<Record<Value, number>>) =>
  new Map(Object.entries(shares) as [Value, number][]);

type Scores = [labels: Partial<Record<SpanLabel, number>>, start: number, others?: Partial<ScoredWord>];

/** Word N lies at offsets N to N + 1, and `none` gets what the labels leave. */
function decode(...words: Scores[]) {
  return decodeSpans(
    words.map(([labels, start, others], index) => ({
      start: index,
      end: index + 1,
      isClausePunctuation: false,
      label: distribution({ none: 1 - Object.values(labels).reduce((a, b) => a + b, 0), ...labels }),
      position: distribution({ inside: 1 - start, start }),
      scope: distribution({ workspace: 1 }),
      topic: distribution({ other: 1 }),
      binding: distribution({ general: 1 }),
      ...others,
    })),
  );
}

const outline = (...words: Scores[]) => decode(...words).map(({ label, start, end }) => `${label} ${start}-${end}`);
const fact = (probability: number, start = 0.01): Scores => [{ fact: probability }, start];

describe('decodeSpans', () => {
  test('finds nothing in no words or in plain ones', () => {
    expect(outline()).toEqual([]);
    expect(outline(fact(0.01, 0.9), fact(0.2))).toEqual([]);
  });

  test('finds a span between plain words', () => {
    expect(outline(fact(0.01), fact(0.9, 0.9), fact(0.9), fact(0.01))).toEqual(['fact 1-3']);
  });

  test('splits adjacent spans, of one label or of two', () => {
    expect(outline(fact(0.9, 0.9), fact(0.9), fact(0.9, 0.8), fact(0.9))).toEqual(['fact 0-2', 'fact 2-4']);
    const spans = outline(fact(0.9, 0.9), fact(0.9), [{ goal: 0.9 }, 0.4], [{ goal: 0.9 }, 0.01]);
    expect(spans).toEqual(['fact 0-2', 'goal 2-4']);
  });

  test('carries a span across a doubtful word', () => {
    expect(outline(fact(0.9, 0.9), fact(0.1), fact(0.9))).toEqual(['fact 0-3']);
  });

  test('gives a span one label when its words disagree', () => {
    const spans = outline([{ 'length:brief': 0.8, wish: 0.1 }, 0.9], [{ 'length:brief': 0.4, wish: 0.5 }, 0.01]);
    expect(spans).toEqual(['length:brief 0-2']);
  });

  test('keeps a weak span for the caller to judge, but no stray words from the middle of a clause', () => {
    expect(outline(fact(0.35, 0.99), fact(0.35), fact(0.35))).toEqual(['fact 0-3']);
    expect(outline(fact(0.001, 0.9), fact(0.001), fact(0.6), fact(0.6), fact(0.001))).toEqual([]);
  });

  test('leaves out closing punctuation, and a lone word', () => {
    const comma: Scores = [{ fact: 0.9 }, 0.01, { isClausePunctuation: true }];
    expect(outline(fact(0.9, 0.9), comma, fact(0.9), comma)).toEqual(['fact 0-3']);
    expect(outline(fact(0.9, 0.9), comma, fact(0.01))).toEqual([]);
  });

  test('keeps a lone word that is all that was said, an acceptance or a secret, whose last sign is part of it', () => {
    const sign = (label: SpanLabel): Scores => [{ [label]: 0.9 }, 0.01, { isClausePunctuation: true }];
    expect(outline([{ 'length:brief': 0.9 }, 0.9], sign('length:brief'))).toEqual(['length:brief 0-1']);
    expect(outline([{ accept: 0.9 }, 0.9], sign('accept'), fact(0.01))).toEqual(['accept 0-1']);
    expect(outline(fact(0.01), [{ secret: 0.9 }, 0.9], sign('secret'))).toEqual(['secret 1-3']);
  });

  test('averages each figure over the span', () => {
    const others = (share: number): Partial<ScoredWord> => ({
      scope: distribution({ global: share, workspace: 1 - share }),
      topic: distribution({ pet: share, other: 1 - share }),
      binding: distribution({ general: 1 - share, brainstorm: share }),
    });
    expect(decode([{ fact: 1 }, 1, others(0.25)], [{ fact: 0.5 }, 0, others(1)])).toEqual([
      {
        start: 0,
        end: 2,
        label: 'fact',
        probability: 0.75,
        personal: 0.625,
        topic: { value: 'pet', probability: 0.625 },
        boundTo: { value: 'brainstorm', probability: 0.625 },
      },
    ]);
  });
});

describe('decodeMessageClass', () => {
  test.each([
    [[], 'general', 1],
    [[1, 0.75], 'general', 0.75],
    [[1, 0.375, 0.25], 'brainstorm', 0.75],
  ])('reads windows that are general at %j as %s', (shares, value, probability) => {
    const windows = shares.map((general) => distribution({ general, brainstorm: 1 - general }));
    expect(decodeMessageClass(windows, 'general')).toEqual({ value, probability });
  });
});
