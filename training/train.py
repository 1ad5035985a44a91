"""Trains the tagger. It saves a checkpoint for each epoch, then writes the shipped files and validates them."""

import argparse
import time
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import TypeVar

import torch
from torch import nn

from batches import IGNORED, Batch, encode_message, encode_pair, make_batches
from corpus import Corpus, Message, Pair, read_corpus
from epochs import draw_basics, draw_closing, draw_everything, draw_unrelated
from export import export
from model import Tagger
from parity import record_parity
from shipped import ShippedTagger
from validate import report
from vocabulary import SPAN_LABELS

Item = TypeVar("Item")

ROOT = Path(__file__).resolve().parent.parent
HELD_OUT_VOICES = ("dictated-commuter", "east-asian-engineer", "r4", "r7")
HELD_OUT_ONE_IN = 10
UNRELATED_CASES = 2000
BATCH_TOKENS = 1024
WARM_UP_EPOCHS, COOL_DOWN_EPOCHS = 0.2, 2
# What starts from nothing learns faster. At one pace, the encoder would be bent to suit the heads' random weights.
NEW_WEIGHTS_PACE = 10
# Losses are summed, not averaged, so that an example weighs the same in any batch. A head that gives one answer for a
# whole example needs more weight than one that answers for every word.
LOSS_WEIGHTS = {
    "label": 1.0, "position": 1.0, "scope": 0.3, "topic": 0.3, "binding": 0.3, "mode": 4.0, "mood": 2.0, "verdict": 6.0,
}  # fmt: skip
OUTSIDE_SPANS = [SPAN_LABELS.index(label) for label in ("none", "maybe", "secret")]


def main() -> None:
    options = parse_options()
    torch.set_num_threads(options.threads)
    torch.manual_seed(options.seed)
    training, held_out = hold_out(read_corpus(options.data))
    model = Tagger().train()
    optimizers = make_optimizers(model)
    first_epoch = restore(options.resume, model, optimizers) if options.resume else 0
    options.checkpoints.mkdir(parents=True, exist_ok=True)

    for epoch in range(first_epoch, options.epochs):
        started = time.process_time()
        # Each epoch has its own seed, so that a run that is resumed ends as it would have.
        random = Random(f"{options.seed} {epoch}")
        torch.manual_seed(random.getrandbits(32))
        is_closing = epoch >= options.epochs - COOL_DOWN_EPOCHS
        draw = draw_closing if is_closing else (draw_basics, draw_everything)[epoch % 2]
        messages, pairs = draw(training, random)
        examples = [*(window for message in messages for window in encode_message(message)), *map(encode_pair, pairs)]
        batches = make_batches(random.sample(examples, len(examples)), BATCH_TOKENS)
        random.shuffle(batches)
        loss = 0.0
        for index, batch in enumerate(batches):
            pace = schedule(epoch + (index + 0.5) / len(batches), options.epochs)
            loss += train_step(model, optimizers, batch, options.learning_rate * pace)
        tokens = sum(len(example.token_ids) for example in examples)
        seconds = time.process_time() - started
        print(f"\nEpoch {epoch + 1}: loss {loss / len(batches):.3f}, {tokens} tokens, {seconds:.0f} s\n", flush=True)

        states = [part.state_dict() for part in (model, *optimizers)]
        torch.save({"epochs": epoch + 1, "states": states}, options.checkpoints / f"epoch-{epoch + 1}.pt")

    # Each epoch ends with leanings of its own, and their mean finds fewer false facts than the last alone.
    closing = range(options.epochs - COOL_DOWN_EPOCHS, options.epochs)
    weights = [torch.load(options.checkpoints / f"epoch-{epoch + 1}.pt")["states"][0] for epoch in closing]
    model.load_state_dict({name: sum(each[name] for each in weights) / len(weights) for name in weights[0]})
    ship(model, held_out, options.output)


def ship(model: Tagger, held_out: Corpus, output: Path) -> None:
    export(model, output / "assets" / "tagger")
    shipped = ShippedTagger(output / "assets" / "tagger")
    record_parity(shipped, output / "test" / "models" / "tagger" / "parity.json")
    print(report(shipped, held_out, draw_unrelated(held_out, UNRELATED_CASES, Random(0))), flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=7)
    parser.add_argument("--learning-rate", type=float, default=2e-4, help="at its peak")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--resume", type=Path, metavar="CHECKPOINT", help="goes on with the epoch after it")
    parser.add_argument("--data", type=Path, default=ROOT / "training" / "data", help="see labels.md")
    parser.add_argument("--checkpoints", type=Path, default=ROOT / ".cache" / "tagger", help="gets epoch-N.pt")
    parser.add_argument("--output", type=Path, default=ROOT, help="gets assets/tagger/ and the tests' parity.json")
    options = parser.parse_args()
    if options.epochs < COOL_DOWN_EPOCHS:
        parser.error(f"--epochs must be {COOL_DOWN_EPOCHS} or more")
    return options


def hold_out(corpus: Corpus) -> tuple[Corpus, Corpus]:
    """What is trained on, and what is kept for validation."""

    def is_held_voice(message: Message) -> bool:
        return message.voice in HELD_OUT_VOICES

    def is_held_pair(pair: Pair) -> bool:
        # Several pairs share an earlier clause.
        return is_drawn(pair.earlier)

    everyday, real = split(corpus.everyday, is_held_voice), split(corpus.real, is_held_voice)
    working = split(corpus.working, lambda message: is_drawn(message.words))
    pairs, store_pairs = split(corpus.pairs, is_held_pair), split(corpus.store_pairs, is_held_pair)
    return (
        Corpus(everyday[0], working[0], real[0], corpus.closing, pairs[0], store_pairs[0]),
        Corpus(everyday[1], working[1], real[1], [], pairs[1], store_pairs[1]),
    )


def split(items: list[Item], is_held: Callable[[Item], bool]) -> tuple[list[Item], list[Item]]:
    return [item for item in items if not is_held(item)], [item for item in items if is_held(item)]


def is_drawn(words: Sequence[str]) -> bool:
    """By a hash, which holds still as the data grows."""
    return zlib.crc32(" ".join(words).lower().encode()) % HELD_OUT_ONE_IN == 0


def make_optimizers(model: Tagger) -> list[torch.optim.Optimizer]:
    new = [model.roles, *model.heads.parameters()]
    encoder = [model.positions, *model.norm.parameters(), *model.layers.parameters()]
    groups = [{"params": encoder, "pace": 1}, {"params": new, "pace": NEW_WEIGHTS_PACE}]
    return [
        torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
        torch.optim.SparseAdam([{"params": model.words.parameters(), "pace": 0.5}], betas=(0.9, 0.98)),
    ]


def restore(checkpoint: Path, model: Tagger, optimizers: list[torch.optim.Optimizer]) -> int:
    saved = torch.load(checkpoint)
    for part, state in zip((model, *optimizers), saved["states"], strict=True):
        part.load_state_dict(state)
    return saved["epochs"]


def schedule(epochs_done: float, epochs: int) -> float:
    """Rises, holds, then falls to nothing."""
    return min(epochs_done / WARM_UP_EPOCHS, 1, (epochs - epochs_done) / COOL_DOWN_EPOCHS)


def train_step(model: Tagger, optimizers: list[torch.optim.Optimizer], batch: Batch, learning_rate: float) -> float:
    with torch.autocast("cpu", dtype=torch.bfloat16):
        logits = model(batch.token_ids, batch.roles)
    loss = loss_of(logits, batch)
    model.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_([weight for weight in model.parameters() if weight is not model.words.weight], 1.0)
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = learning_rate * group["pace"]
        optimizer.step()
    return loss.item()


def loss_of(logits: dict[str, torch.Tensor], batch: Batch) -> torch.Tensor:
    scores = {head: values.log_softmax(dim=-1) for head, values in logits.items()}
    labels = scores["label"]
    is_full = torch.tensor([example.is_fully_labelled for example in batch.examples])[:, None, None]
    none = torch.where(is_full, labels[..., :1], labels[..., OUTSIDE_SPANS].logsumexp(dim=-1, keepdim=True))
    scores["label"] = torch.cat([none, labels[..., 1:]], dim=-1)
    losses = [
        weight
        * nn.functional.nll_loss(
            scores[head].flatten(end_dim=1), batch.targets[head].flatten(), ignore_index=IGNORED, reduction="sum"
        )
        for head, weight in LOSS_WEIGHTS.items()
    ]
    return torch.stack(losses).sum() / BATCH_TOKENS


if __name__ == "__main__":
    main()
