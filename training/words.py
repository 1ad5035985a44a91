"""Splits text into words and words into tokens, as src/models/tagger/words.ts does."""

from collections.abc import Iterable, Sequence
from functools import cache

import regex
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ENCODER_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
PAD, UNKNOWN, OPEN, CLOSE = 0, 100, 101, 102
MAX_WORD_CHARACTERS = 64
MAX_WORD_TOKENS = 12
WINDOW_TOKENS = 128
CONTEXT_TOKENS = 40
STATEMENT_TOKENS = 64
ENDS = (frozenset("\n.!?…"), frozenset(",;:"))

WORD = regex.compile(
    r"\n\s*"
    r"|[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:['’._-][\p{L}\p{N}][\p{L}\p{N}\p{M}]*)*[+#]*"
    r"|\p{Regional_Indicator}{2}"
    r"|\S(?:\p{M}|\p{Emoji_Modifier}|\u200d\p{Extended_Pictographic})*"
)


def split_words(text: str) -> list[str]:
    return ["\n" if word[0] == "\n" else word for word in WORD.findall(text)]


def cut_into_windows(words: Sequence[str]) -> list[range]:
    """Cuts at the last sentence or line end that fits, else after the last comma, else after the last word."""
    windows, start = [], 0
    for index in range(len(words)):
        while start < index and sum(len(tokens_of(word)) for word in words[start : index + 1]) > WINDOW_TOKENS:
            ends = ([end + 1 for end in range(start, index) if words[end] in signs] for signs in ENDS)
            windows.append(range(start, next((found[-1] for found in ends if found), index)))
            start = windows[-1].stop
    return [*windows, range(start, len(words))]


def tokenize(words: Iterable[str]) -> list[int]:
    return [token for word in words for token in tokens_of(word)]


@cache
def tokens_of(word: str) -> tuple[int, ...]:
    # The tokenizer would drop a line break, and gives a curly apostrophe a token of its own.
    spelling = "¶" if word == "\n" else word[:MAX_WORD_CHARACTERS].replace("’", "'")
    return tuple(load_tokenizer().encode(spelling, add_special_tokens=False).ids[:MAX_WORD_TOKENS]) or (UNKNOWN,)


@cache
def load_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(encoder_file("tokenizer.json"))
    tokenizer.no_padding()
    return tokenizer


def encoder_file(name: str) -> str:
    return hf_hub_download(ENCODER, name, revision=ENCODER_REVISION)
