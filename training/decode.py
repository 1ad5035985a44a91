"""Finds spans in the words' probabilities, exactly as src/models/tagger/decode.ts does."""

from dataclasses import dataclass

import torch

from corpus import trim_clause
from vocabulary import SPAN_LABELS

ONE_WORD_LABELS = ("accept", "secret")
MIN_PROBABILITY = 0.3
NONE_WEIGHT = MIN_PROBABILITY / (1 - MIN_PROBABILITY)


@dataclass(frozen=True)
class Span:
    """Words `start` up to, but not including, `end`."""

    start: int
    end: int
    label: str
    probability: float


def decode_spans(words: list[str], labels: torch.Tensor, positions: torch.Tensor) -> list[Span]:
    """The likeliest labelling (Viterbi) in which every span has one label and opens with a start."""
    label_scores = labels.clamp(min=1e-9).log()
    position_scores = positions.clamp(min=1e-9).log()
    scores = torch.full((len(SPAN_LABELS),), -torch.inf)
    scores[0] = 0
    steps = []
    for word_scores, (inside, start) in zip(label_scores, position_scores, strict=True):
        best_score, best_label = scores.max(dim=0)
        continues = scores + inside > best_score + start
        continues[0] = False
        scores = torch.maximum(scores + inside, best_score + start) + word_scores
        scores[0] = best_score + word_scores[0] + torch.tensor(NONE_WEIGHT).log()
        steps.append((int(best_label), continues.tolist()))

    spans = []
    label, end = int(scores.argmax()), len(steps)
    for index, (previous_label, continuing) in reversed(list(enumerate(steps))):
        if continuing[label]:
            continue
        if SPAN_LABELS[label] != "secret":
            end = index + len(trim_clause(tuple(words[index:end])))
        is_clause = end - index > 1 or SPAN_LABELS[label] in ONE_WORD_LABELS or len(trim_clause(tuple(words))) == 1
        probability = float(labels[index:end, label].mean())
        if label != 0 and is_clause and probability >= MIN_PROBABILITY:
            spans.append(Span(index, end, SPAN_LABELS[label], probability))
        label, end = previous_label, index
    return spans[::-1]
