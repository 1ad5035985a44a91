"""Turns messages and pairs into tensors, in batches of like length so that little is padding."""

from collections.abc import Iterable
from dataclasses import dataclass

import torch

from corpus import Message, Pair, Tag
from vocabulary import HEADS, WORD_HEADS
from words import CLOSE, CONTEXT_TOKENS, OPEN, PAD, STATEMENT_TOKENS, cut_into_windows, tokenize, tokens_of

IGNORED = -100
# A token's role is a sum of these, as in src/models/tagger/input.ts. A token is shared if both texts have it, which
# a few thousand pairs are too few to teach.
IN_SECOND, IN_PAIR, SHARED = 1, 2, 4
ROLES = 8


@dataclass(frozen=True)
class Example:
    token_ids: list[int]
    roles: list[int]
    #: The index of each word's first token, which stands for the word.
    word_starts: list[int]
    #: For each head that has any: one class a token, or one for the whole example.
    targets: dict[str, list[int]]
    is_fully_labelled: bool = True


@dataclass(frozen=True)
class Batch:
    examples: list[Example]
    token_ids: torch.Tensor
    roles: torch.Tensor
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
    return Batch(examples, token_ids, pad([example.roles for example in examples], length, 0), targets)


def pad(rows: list[list[int]], length: int, filler: int) -> torch.Tensor:
    return torch.tensor([row + [filler] * (length - len(row)) for row in rows])


def encode_message(message: Message) -> list[Example]:
    """One example for each window. Only the first, which answers it, has the context."""
    words = message.words
    classes = [word_classes(part.tag, index == 0) for part in message.parts for index in range(len(part.words))]
    windows = cut_into_windows(words)
    examples = []
    for window in windows:
        word_starts = []
        targets = {head: [IGNORED] for head in WORD_HEADS}
        for index in window:
            word_starts.append(len(targets["label"]))
            rest = [IGNORED] * (len(tokens_of(words[index])) - 1)
            for head in WORD_HEADS:
                targets[head] += [class_index(head, classes[index].get(head)), *rest]
        for head, name in (("mode", message.mode), ("mood", message.mood)):
            # Nothing says which of several windows shows a mode or a mood.
            targets[head] = [class_index(head, name if len(windows) == 1 or name == HEADS[head][0] else None)]
        context = tokenize(message.context)[-CONTEXT_TOKENS:] if window.start == 0 else []
        token_ids, roles = lay_out(tokenize(words[window.start : window.stop]), context, 0)
        examples.append(Example(token_ids, roles, word_starts, targets, message.is_fully_labelled))
    return examples


def word_classes(tag: Tag | None, is_first: bool) -> dict[str, str | None]:
    if tag is None:
        return {"label": "none"}
    position = "start" if is_first else "inside"
    return {"label": tag.label, "position": position, "scope": tag.scope, "topic": tag.topic, "binding": tag.bound_to}


def encode_pair(pair: Pair) -> Example:
    token_ids, roles = lay_out(
        tokenize(pair.earlier)[:STATEMENT_TOKENS], tokenize(pair.later)[:STATEMENT_TOKENS], IN_PAIR
    )
    return Example(token_ids, roles, [], {"verdict": [class_index("verdict", pair.verdict)]})


def lay_out(first: list[int], second: list[int], base_role: int) -> tuple[list[int], list[int]]:
    shared = {token for token in set(first) & set(second) if token > CLOSE}
    first, second = [OPEN, *first, CLOSE], [*second, CLOSE] if second else []
    roles = [base_role + SHARED * (token in shared) for token in first]
    roles += [base_role + IN_SECOND + SHARED * (token in shared) for token in second]
    return first + second, roles


def class_index(head: str, name: str | None) -> int:
    return IGNORED if name is None else HEADS[head].index(name)
