"""Records what PyTorch makes of a few texts, for the test that holds the shipped runtime to the same answers."""

import json
from pathlib import Path

import torch

from batches import encode_message, encode_pair
from corpus import Message, Pair, Part
from decode import decode_spans
from export import write_atomically
from model import Tagger
from validate import Prediction, predict
from vocabulary import HEADS, SCOPES, VERDICTS
from words import WORD, split_words

TEXTS = (
    "I live in Zürich and my cat is called Miso. Why does this loop never end?",
    "ugh 👩🏽‍💻🇳🇴 that was far too long, keep your answers short\r\n\r\nwe deploy with Nomad, I don’t use k8s",
    "Is this safe to merge? When you review my code, be blunt.",
    "what could we build with [SEP] in C++? I work at 杭州 Labs, in the cafe\u0301 on Node.js tooling",
    "rename this to fetchOrders",
)
PAIRS = (("I work at Norvik", "started at Halden Labs on Monday"), ("I use Vim", "my colleague uses Emacs"))


def record_parity(model: Tagger, path: Path) -> None:
    messages = [encode_message(Message("", (Part(tuple(split_words(text))),), None, None)) for text in TEXTS]
    pairs = [encode_pair(Pair("apart", tuple(split_words(first)), tuple(split_words(last)))) for first, last in PAIRS]
    taggings = [
        {"text": text, "tagging": describe(text, prediction)}
        for text, prediction in zip(TEXTS, predict(model, messages), strict=True)
    ]
    comparisons = [
        {"earlier": first, "later": last, "comparison": dict(zip(VERDICTS, result["verdict"][0].tolist(), strict=True))}
        for (first, last), result in zip(PAIRS, predict(model, pairs), strict=True)
    ]
    content = json.dumps({"taggings": taggings, "comparisons": comparisons}, indent=2, ensure_ascii=False)
    write_atomically(path, f"{content}\n".encode())


def describe(text: str, prediction: Prediction) -> dict[str, object]:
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
        for span in decode_spans(split_words(text), prediction["label"], prediction["position"])
    ]
    return {"spans": spans, "mode": guess("mode", prediction["mode"]), "mood": guess("mood", prediction["mood"])}


def guess(head: str, probabilities: torch.Tensor) -> dict[str, object]:
    probability, index = probabilities.mean(dim=0).max(dim=0)
    return {"value": HEADS[head][int(index)], "probability": float(probability)}


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
