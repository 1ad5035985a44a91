"""Reads the labelled messages and pairs, in the format that labels.md defines."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from vocabulary import MOODS, SPAN_LABELS, TOPICS, VERDICTS, WISH_LABELS
from words import split_words

Item = TypeVar("Item")

SEED_VOICE = "seed"
MODE_MARKERS = {"review": "code-review", "brainstorm": "brainstorm"}
SCOPE_PREFIXES = {"me": "global", "project": "workspace"}
MARKER = re.compile(r"%([a-z]+) +")
SPAN = re.compile(r"⟦([^|⟦⟧]+)\|([^⟦⟧]+)⟧")
CONTEXT_END = " ⟫ "
CLAUSE_PUNCTUATION = frozenset(".,;:!?…\n")


@dataclass(frozen=True)
class Tag:
    """What a span is. None is unknown or does not apply, and stays out of the loss."""

    label: str
    scope: str | None = None
    topic: str | None = None
    bound_to: str | None = None


@dataclass(frozen=True)
class Part:
    """A span, or (with no tag) the words between spans."""

    words: tuple[str, ...]
    tag: Tag | None = None


@dataclass(frozen=True)
class Message:
    voice: str
    parts: tuple[Part, ...]
    mode: str | None
    mood: str | None
    #: The end of the assistant's previous reply.
    context: tuple[str, ...] = ()
    #: False where `maybe` and `secret` were not labelled, so that a word outside the spans may be either.
    is_fully_labelled: bool = True

    @property
    def words(self) -> list[str]:
        return [word for part in self.parts for word in part.words]


@dataclass(frozen=True)
class Pair:
    verdict: str
    earlier: tuple[str, ...]
    later: tuple[str, ...]


@dataclass(frozen=True)
class Corpus:
    """The folders of data/. Stories count as everyday messages and pairs."""

    everyday: list[Message]
    working: list[Message]
    real: list[Message]
    closing: list[Message]
    pairs: list[Pair]
    store_pairs: list[Pair]


def read_corpus(folder: Path) -> Corpus:
    story_messages, story_pairs = read_stories(folder / "stories")
    everyday = story_messages + read_messages(folder / "messages")
    return Corpus(
        everyday=[replace(message, is_fully_labelled=False) for message in everyday],
        working=read_messages(folder / "working"),
        real=read_messages(folder / "real"),
        closing=read_messages(folder / "closing"),
        pairs=story_pairs + read_pairs(folder / "pairs"),
        store_pairs=read_pairs(folder / "store-pairs"),
    )


def read_messages(folder: Path) -> list[Message]:
    return read_lines(folder, parse_message)


def read_pairs(folder: Path) -> list[Pair]:
    return read_lines(folder, lambda line, _voice: parse_pair(line))


def read_stories(folder: Path) -> tuple[list[Message], list[Pair]]:
    stories = read_lines(folder, parse_story)
    return [m for messages, _ in stories for m in messages], [pair for _, pairs in stories for pair in pairs]


def read_lines(folder: Path, parse: Callable[[str, str], Item]) -> list[Item]:
    items: list[Item] = []
    # A name in capitals is that of a licence.
    if not (paths := sorted(folder.glob("[a-z]*.txt"))):
        raise SystemExit(f"{folder} has no data.")
    for path in paths:
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), start=1):
            try:
                if line.strip():
                    items.append(parse(line, path.stem))
            except ValueError as error:
                raise ValueError(f"{path}:{number}: {error}") from None
    return items


def parse_message(line: str, voice: str) -> Message:
    context, _, line = line.replace("\\n", "\n").rpartition(CONTEXT_END)
    is_seed = voice == SEED_VOICE
    mode, mood = (None, None) if is_seed else ("general", "neutral")
    while marker := MARKER.match(line):
        if marker[1] in MODE_MARKERS:
            mode = MODE_MARKERS[marker[1]]
        elif marker[1] in MOODS:
            mood = marker[1]
        else:
            raise ValueError(f"unknown marker %{marker[1]}")
        line = line[marker.end() :]

    first, *rest = SPAN.split(line)
    parts = [parse_plain(first)]
    for label, inside, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        # Writers differ on whether the full stop is inside the span, so it never is.
        words = tuple(split_words(inside))
        clause = words if label == "secret" else trim_clause(words)
        parts += [Part(clause, parse_tag(label, is_seed)), Part(words[len(clause) :]), parse_plain(after)]
    return Message(voice, tuple(part for part in parts if part.words), mode, mood, parse_plain(context).words)


def parse_plain(text: str) -> Part:
    if "⟦" in text or "⟧" in text:
        raise ValueError("a span is empty, nested or not closed")
    return Part(tuple(split_words(text)))


def parse_tag(text: str, is_seed: bool) -> Tag:
    prefix, _, topic = text.partition(":")
    if prefix in SCOPE_PREFIXES and topic in TOPICS:
        return Tag("fact", scope=SCOPE_PREFIXES[prefix], topic=topic)
    label, _, context = text.partition("@")
    if label in WISH_LABELS and context in MODE_MARKERS:
        return Tag(label, bound_to=MODE_MARKERS[context])
    if text in WISH_LABELS:
        return Tag(text, bound_to=None if is_seed else "general")
    if text in SPAN_LABELS[1:]:
        return Tag(text)
    raise ValueError(f"unknown label {text}")


def parse_pair(line: str) -> Pair:
    fields = [field.strip() for field in line.split("||")]
    if len(fields) != 3 or fields[0] not in VERDICTS or not all(fields):
        raise ValueError("expected `verdict || earlier || later`")
    return Pair(fields[0], trim_clause(tuple(split_words(fields[1]))), trim_clause(tuple(split_words(fields[2]))))


def parse_story(line: str, voice: str) -> tuple[list[Message], list[Pair]]:
    """Both messages, and the earlier fact paired as Sunwell compares it: with the later clause, and its message."""
    fields = [field.strip() for field in line.split("||")]
    if len(fields) != 3 or fields[0] not in VERDICTS:
        raise ValueError("expected `verdict || earlier message || later message`")
    earlier, later = parse_message(fields[1], voice), parse_message(fields[2], voice)
    facts, clauses = ([part.words for part in message.parts if part.tag] for message in (earlier, later))
    if len(facts) != 1:
        raise ValueError("the earlier message needs exactly one span")
    # Of two later spans, nothing says which one the verdict is about.
    laters = dict.fromkeys([*(clauses if len(clauses) == 1 else []), trim_clause(tuple(later.words))])
    return [earlier, later], [Pair(fields[0], facts[0], words) for words in laters]


def trim_clause(words: tuple[str, ...]) -> tuple[str, ...]:
    while len(words) > 1 and words[-1] in CLAUSE_PUNCTUATION:
        words = words[:-1]
    return words
