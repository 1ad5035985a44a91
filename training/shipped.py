"""Runs the exported graph, so that what is validated is what ships."""

from pathlib import Path

import onnxruntime
import torch

from batches import Example, encode_message, encode_pair
from corpus import Message, Pair
from decode import Span, decode_spans
from vocabulary import HEADS, MESSAGE_HEADS, WORD_HEADS

#: Probabilities by head: [word, class] for words, else [1, class].
Prediction = dict[str, torch.Tensor]


class ShippedTagger:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(folder / "tagger.onnx", options)

    def tag(self, message: Message) -> tuple[list[Span], Prediction]:
        """The mode and the mood are those of the first window."""
        windows = [self.run(example) for example in encode_message(message)]
        spans: list[Span] = []
        start = 0
        for window in windows:
            end = start + len(window["label"])
            found = decode_spans(message.words[start:end], window["label"], window["position"])
            spans += [Span(start + span.start, start + span.end, span.label, span.probability) for span in found]
            start = end
        words = {head: torch.cat([window[head] for window in windows]) for head in WORD_HEADS}
        return spans, words | {head: windows[0][head] for head in MESSAGE_HEADS}

    def compare(self, pair: Pair) -> torch.Tensor:
        return self.run(encode_pair(pair))["verdict"]

    def run(self, example: Example) -> Prediction:
        rows = {"token_ids": example.token_ids, "roles": example.roles, "positions": list(range(len(example.roles)))}
        inputs = {name: torch.tensor([row], dtype=torch.int32).numpy() for name, row in rows.items()}
        return {
            head: torch.from_numpy(values)[0, example.word_starts if head in WORD_HEADS else [0]]
            for head, values in zip(HEADS, self.session.run(list(HEADS), inputs), strict=True)
        }
