"""Scores the model on messages and pairs that it was not trained on, as Markdown tables."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import torch

from corpus import Corpus, Message, Pair, Tag
from decode import Span
from shipped import ShippedTagger
from vocabulary import HEADS, STYLES, WISH_LABELS

THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
LABEL_GROUPS = {
    "facts": ("fact",),
    "styles": (*STYLES, "language"),
    "other wishes": ("wish",),
    "retractions": ("retract",),
    "goals": ("goal",),
    "accepted proposals": ("accept",),
    "maybes": ("maybe",),
    "secrets": ("secret",),
}
MIN_OVERLAP = 0.5
#: A row of fewer cases would say nothing.
MIN_CASES = 5


@dataclass(frozen=True)
class Outcome:
    """A guess beside the truth. Either is None where a span has no counterpart."""

    truth: str | None
    guess: str | None
    probability: float


Outcomes = dict[str, list[Outcome]]
Row = list[str]


def report(tagger: ShippedTagger, held_out: Corpus, unrelated: list[Pair]) -> str:
    thresholds = [f"≥ {threshold}" for threshold in THRESHOLDS]
    curves = [["precision, recall", "cases", *thresholds]]
    errors = [["false, in 100", "cases", *thresholds]]
    kinds = {"real": held_out.real, "working": held_out.working, "everyday": held_out.everyday}
    results = {kind: judge_messages(tagger, messages) for kind, messages in kinds.items()}
    for kind, outcomes in results.items():
        curves += [curve(f"{kind}: {name}", outcomes["label"], labels) for name, labels in LABEL_GROUPS.items()]
    written = {head: results["working"][head] + results["everyday"][head] for head in HEADS}
    curves += [curve(f"mode `{mode}`", written["mode"], (mode,)) for mode in HEADS["mode"][1:]]
    curves += [
        curve("moods but `neutral`", written["mood"], HEADS["mood"][1:]),
        curve("personal scope", written["scope"], ("global",)),
        curve("topic `rule`", written["topic"], ("rule",)),
        curve("topic `decision`", written["topic"], ("decision",)),
        curve("bound wishes", written["binding"], HEADS["binding"][1:]),
    ]
    for kind, pairs in (("store pairs", held_out.store_pairs), ("everyday pairs", held_out.pairs)):
        verdicts = [judge("verdict", pair.verdict, tagger.compare(pair)) for pair in pairs]
        curves += [curve(f"{kind}: `{verdict}`", verdicts, (verdict,)) for verdict in HEADS["verdict"][1:]]

    alone = judge_messages(tagger, [replace(message, context=()) for message in held_out.real])
    for kind, outcomes in (("real messages", results["real"]), ("real messages without context", alone)):
        errors += [
            error_rate(f"{name} in {kind}", outcomes["label"], labels, len(held_out.real))
            for name, labels in (("facts", ("fact",)), ("wishes", WISH_LABELS))
        ]
    verdicts = [judge("verdict", pair.verdict, tagger.compare(pair)) for pair in unrelated]
    errors.append(error_rate("verdicts on unrelated pairs", verdicts, HEADS["verdict"][1:], len(unrelated)))
    return "\n\n".join(table([row for row in rows if row]) for rows in (errors, curves))


def judge_messages(tagger: ShippedTagger, messages: list[Message]) -> Outcomes:
    outcomes: Outcomes = {head: [] for head in HEADS}
    for message in messages:
        for head, outcome in judge_message(tagger, message):
            outcomes[head].append(outcome)
    return outcomes


def judge_message(tagger: ShippedTagger, message: Message) -> Iterator[tuple[str, Outcome]]:
    unmatched, prediction = tagger.tag(message)
    for head, truth in (("mode", message.mode), ("mood", message.mood)):
        if truth:
            yield head, judge(head, truth, prediction[head])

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


def error_rate(name: str, outcomes: list[Outcome], classes: tuple[str, ...], cases: int) -> Row:
    wrong = [outcome for outcome in outcomes if outcome.guess in classes and outcome.guess != outcome.truth]
    counts = (sum(outcome.probability >= threshold for outcome in wrong) for threshold in THRESHOLDS)
    return [name, str(cases), *(share(100 * count, cases) for count in counts)]


def curve(name: str, outcomes: list[Outcome], classes: tuple[str, ...]) -> Row:
    cases = sum(outcome.truth in classes for outcome in outcomes)
    if cases < MIN_CASES:
        return []
    cells = [name, str(cases)]
    for threshold in THRESHOLDS:
        guesses = [outcome for outcome in outcomes if outcome.guess in classes and outcome.probability >= threshold]
        right = sum(outcome.guess == outcome.truth for outcome in guesses)
        cells.append(f"{share(right, len(guesses))}, {share(right, cases)}")
    return cells


def share(part: int, whole: int) -> str:
    return f"{part / whole:.2f}" if whole else "-"


def table(rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])
