"""Records what Python makes of a few texts, for the test that holds the worker to the same answers."""

import json
from pathlib import Path

import torch

from corpus import Message, Pair, Part
from export import write_atomically
from shipped import ShippedTagger
from vocabulary import HEADS, SCOPES, VERDICTS
from words import WORD, split_words, tokens_of

TEXTS = (
    "I live in Zürich and my cat is called Miso. Why does this loop never end?",
    "ugh 👩🏽‍💻🇳🇴 that was far too long, keep your answers short\r\n\r\nwe deploy with Nomad, I don’t use k8s",
    "Is this safe to merge? When you review my code, be blunt.",
    "what could we build with [SEP] in C++? I work at 杭州 Labs, in the cafe\u0301 on Node.js tooling",
    "rename this to fetchOrders",
)
REPLIES = (("I could validate the body with a schema. Shall I?", "yes, and do it that way from now on"),)
PAIRS = (("I work at Norvik", "started at Halden Labs on Monday"), ("I use Vim", "my colleague uses Emacs"))
SPELLINGS = "Zürich İzmir ΟΔΟΣ straße don’t a_b v1.2-rc C# 杭州 한국어 привет हिन्दी ½ € ` 🎉 ❤️ \x00 \u200b qzxj"


def record_parity(tagger: ShippedTagger, path: Path) -> None:
    taggings = [
        {"text": text, "context": context, "tagging": describe(tagger, text, context)}
        for context, text in (*(("", text) for text in TEXTS), *REPLIES)
    ]
    comparisons = [{"earlier": first, "later": last, "comparison": weigh(tagger, first, last)} for first, last in PAIRS]
    tokens = {word: " ".join(map(str, tokens_of(word))) for word in split_words(SPELLINGS)}
    record = {"taggings": taggings, "comparisons": comparisons, "tokens": tokens}
    write_atomically(path, f"{json.dumps(record, indent=2, ensure_ascii=False)}\n".encode())


def weigh(tagger: ShippedTagger, earlier: str, later: str) -> dict[str, float]:
    probabilities = tagger.compare(Pair("apart", tuple(split_words(earlier)), tuple(split_words(later))))
    return dict(zip(VERDICTS, probabilities[0].tolist(), strict=True))


def describe(tagger: ShippedTagger, text: str, context: str) -> dict[str, object]:
    message = Message("", (Part(tuple(split_words(text))),), None, None, tuple(split_words(context)))
    found, prediction = tagger.tag(message)
    words = list(WORD.finditer(text))
    spans = [
        {
            "start": utf16_length(text[: words[span.start].start()]),
            "end": utf16_length(text[: words[span.end - 1].end()]),
            "label": span.label,
            "probability": span.probability,
            "personal": float(prediction["scope"][span.start : span.end, SCOPES.index("global")].mean()),
            "topic": guess("topic", prediction["topic"][span.start : span.end]),
            "boundTo": guess("binding", prediction["binding"][span.start : span.end]),
        }
        for span in found
    ]
    return {"spans": spans, "mode": guess("mode", prediction["mode"]), "mood": guess("mood", prediction["mood"])}


def guess(head: str, probabilities: torch.Tensor) -> dict[str, object]:
    probability, index = probabilities.mean(dim=0).max(dim=0)
    return {"value": HEADS[head][int(index)], "probability": float(probability)}


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
