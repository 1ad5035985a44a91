"""Turns messages and pairs into tensors, in batches of like length so that little is padding."""

from collections.abc import Iterable
from dataclasses import dataclass

import torch

from corpus import Message, Pair, Tag
from vocabulary import HEADS, WORD_HEADS
from words import CLOSE, OPEN, PAD, tokens_of

IGNORED = -100


@dataclass(frozen=True)
class Example:
    token_ids: list[int]
    segments: list[int]
    #: The index of each word's first token, which stands for the word.
    word_starts: list[int]
    #: For each head that has any: one class a token, or one for the whole example.
    targets: dict[str, list[int]]


@dataclass(frozen=True)
class Batch:
    examples: list[Example]
    token_ids: torch.Tensor
    segments: torch.Tensor
    targets: dict[str, torch.Tensor]


def make_batches(examples: Iterable[Example], batch_tokens: int) -> list[Batch]:
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.token_ids)):
        if groups[-1] and (len(groups[-1]) + 1) * len(example.token_ids) > batch_tokens:
            groups.append([])
        groups[-1].append(example)
    return [collate(group) for group in groups if group]


def collate(examples: list[Example]) -> Batch:
    length = max(len(example.token_ids) for example in examples)
    targets = {
        head: pad([example.targets.get(head, []) for example in examples], length if head in WORD_HEADS else 1, IGNORED)
        for head in HEADS
    }
    token_ids = pad([example.token_ids for example in examples], length, PAD)
    return Batch(examples, token_ids, pad([example.segments for example in examples], length, 0), targets)


def pad(rows: list[list[int]], length: int, filler: int) -> torch.Tensor:
    return torch.tensor([row + [filler] * (length - len(row)) for row in rows])


def encode_message(message: Message) -> Example:
    token_ids = [OPEN]
    word_starts = []
    targets = {head: [IGNORED] for head in WORD_HEADS}
    for part in message.parts:
        for index, word in enumerate(part.words):
            tokens = tokens_of(word)
            word_starts.append(len(token_ids))
            token_ids += tokens
            classes = word_classes(part.tag, is_first=index == 0)
            for head in WORD_HEADS:
                targets[head] += [class_index(head, classes.get(head))] + [IGNORED] * (len(tokens) - 1)
    token_ids.append(CLOSE)
    targets |= {"mode": [class_index("mode", message.mode)], "mood": [class_index("mood", message.mood)]}
    return Example(token_ids, [0] * len(token_ids), word_starts, targets)


def word_classes(tag: Tag | None, is_first: bool) -> dict[str, str | None]:
    if tag is None:
        return {"label": "none"}
    position = "start" if is_first else "inside"
    return {"label": tag.label, "position": position, "scope": tag.scope, "topic": tag.topic, "binding": tag.bound_to}


def encode_pair(pair: Pair) -> Example:
    earlier = [OPEN, *(token for word in pair.earlier for token in tokens_of(word)), CLOSE]
    later = [*(token for word in pair.later for token in tokens_of(word)), CLOSE]
    segments = [0] * len(earlier) + [1] * len(later)
    return Example(earlier + later, segments, [], {"verdict": [class_index("verdict", pair.verdict)]})


def class_index(head: str, name: str | None) -> int:
    return IGNORED if name is None else HEADS[head].index(name)
