"""Scores the model on messages and pairs that it was not trained on, as Markdown tables."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch

from batches import Example, encode_message, encode_pair, make_batches
from corpus import Message, Pair, Tag
from decode import Span, decode_spans
from model import Tagger
from vocabulary import HEADS, STYLES, WORD_HEADS

THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
LABEL_GROUPS = {
    "facts": ("fact",),
    "styles": (*STYLES, "language"),
    "other wishes": ("wish",),
    "retractions": ("retract",),
    "goals": ("goal",),
}
MIN_OVERLAP = 0.5
BATCH_TOKENS = 4096

#: Probabilities by head: [word, class] for words, else [1, class].
Prediction = dict[str, torch.Tensor]


@dataclass(frozen=True)
class Outcome:
    """A guess beside the truth. Either is None where a span has no counterpart."""

    truth: str | None
    guess: str | None
    probability: float


def report(model: Tagger, messages: list[Message], pairs: list[Pair]) -> str:
    outcomes: dict[str, list[Outcome]] = {head: [] for head in HEADS}
    for message, prediction in zip(messages, predict(model, list(map(encode_message, messages))), strict=True):
        for head, outcome in judge_message(message, prediction):
            outcomes[head].append(outcome)
    for pair, prediction in zip(pairs, predict(model, list(map(encode_pair, pairs))), strict=True):
        outcomes["verdict"].append(judge("verdict", pair.verdict, prediction["verdict"]))

    rows = [(name, outcomes["label"], labels) for name, labels in LABEL_GROUPS.items()]
    rows += [(f"mode `{mode}`", outcomes["mode"], (mode,)) for mode in HEADS["mode"][1:]]
    rows += [("moods but `neutral`", outcomes["mood"], HEADS["mood"][1:])]
    rows += [("personal scope", outcomes["scope"], ("global",))]
    rows += [("bound wishes", outcomes["binding"], HEADS["binding"][1:])]
    rows += [(f"pair `{verdict}`", outcomes["verdict"], (verdict,)) for verdict in HEADS["verdict"]]
    curves = [["precision, recall", "cases", *(f"≥ {threshold}" for threshold in THRESHOLDS)]]
    curves += [[name, *precision_and_recall(results, classes)] for name, results, classes in rows]

    accuracies = [["head", "cases", "accuracy"]]
    for head in ("mode", "mood", "scope", "topic", "binding", "verdict"):
        right = sum(outcome.guess == outcome.truth for outcome in outcomes[head])
        accuracies.append([head, str(len(outcomes[head])), share(right, len(outcomes[head]))])
    return f"{table(curves)}\n\n{table(accuracies)}"


def predict(model: Tagger, examples: list[Example]) -> list[Prediction]:
    predictions = {}
    for batch in make_batches(examples, BATCH_TOKENS):
        with torch.no_grad():
            logits = model(batch.token_ids, batch.segments)
        for row, example in enumerate(batch.examples):
            predictions[id(example)] = {
                head: values[row, example.word_starts if head in WORD_HEADS else [0]].softmax(dim=-1)
                for head, values in logits.items()
            }
    return [predictions[id(example)] for example in examples]


def judge_message(message: Message, prediction: Prediction) -> Iterator[tuple[str, Outcome]]:
    for head, truth in (("mode", message.mode), ("mood", message.mood)):
        if truth:
            yield head, judge(head, truth, prediction[head])

    unmatched = decode_spans(message.words, prediction["label"], prediction["position"])
    for words, tag in true_spans(message):
        span = next((span for span in unmatched if span.label == tag.label and overlaps(span, words)), None)
        if span is None:
            yield "label", Outcome(tag.label, None, 0)
            continue
        unmatched.remove(span)
        yield "label", Outcome(tag.label, span.label, span.probability)
        for head, truth in (("scope", tag.scope), ("topic", tag.topic), ("binding", tag.bound_to)):
            if truth:
                yield head, judge(head, truth, prediction[head][span.start : span.end])
    for span in unmatched:
        yield "label", Outcome(None, span.label, span.probability)


def true_spans(message: Message) -> Iterator[tuple[range, Tag]]:
    start = 0
    for part in message.parts:
        if part.tag:
            yield range(start, start + len(part.words)), part.tag
        start += len(part.words)


def overlaps(span: Span, words: range) -> bool:
    shared = min(span.end, words.stop) - max(span.start, words.start)
    return shared / (max(span.end, words.stop) - min(span.start, words.start)) >= MIN_OVERLAP


def judge(head: str, truth: str, probabilities: torch.Tensor) -> Outcome:
    probability, index = probabilities.mean(dim=0).max(dim=0)
    return Outcome(truth, HEADS[head][int(index)], float(probability))


def precision_and_recall(outcomes: list[Outcome], classes: tuple[str, ...]) -> list[str]:
    cases = sum(outcome.truth in classes for outcome in outcomes)
    cells = [str(cases)]
    for threshold in THRESHOLDS:
        guesses = [outcome for outcome in outcomes if outcome.guess in classes and outcome.probability >= threshold]
        right = sum(outcome.guess == outcome.truth for outcome in guesses)
        cells.append(f"{share(right, len(guesses))}, {share(right, cases)}")
    return cells


def share(part: int, whole: int) -> str:
    return f"{part / whole:.2f}" if whole else "-"


def table(rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])
