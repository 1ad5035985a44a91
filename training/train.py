"""Trains the tagger. After each epoch it saves a checkpoint, exports the weights and prints validation figures."""

import argparse
import time
import zlib
from pathlib import Path
from random import Random

import torch
import transformers
from torch import nn

from augment import vary_messages, vary_pairs
from batches import IGNORED, Batch, encode_message, encode_pair, make_batches
from corpus import Pair, read_messages, read_pairs, read_stories
from export import as_shipped, export
from model import Tagger
from parity import record_parity
from validate import report

ROOT = Path(__file__).resolve().parent.parent
HELD_OUT_VOICES = ("dictated-commuter", "east-asian-engineer")
HELD_OUT_PAIRS_ONE_IN = 10
BATCH_TOKENS = 512
WARM_UP_SHARE = 0.05
# The heads start from nothing. At the adapters' pace, the encoder would be bent to suit their random weights.
HEAD_PACE = 10
# Losses are summed, not averaged, so that an example weighs the same in any batch. A head that gives one answer for a
# whole example needs more weight than one that answers for every word.
LOSS_WEIGHTS = {
    "label": 1.0, "position": 1.0, "scope": 0.3, "topic": 0.3, "binding": 0.3, "mode": 4.0, "mood": 2.0, "verdict": 5.0,
}  # fmt: skip


def main() -> None:
    options = parse_options()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    random = Random(options.seed)
    torch.manual_seed(options.seed)

    all_messages, all_pairs = read_stories(options.data / "stories")
    all_messages += read_messages(options.data / "messages")
    all_pairs += read_pairs(options.data / "pairs")
    if unknown := set(options.hold_out) - {message.voice for message in all_messages}:
        raise SystemExit(f"No such voice to hold out: {', '.join(sorted(unknown))}")
    messages = [message for message in all_messages if message.voice not in options.hold_out]
    held_messages = [message for message in all_messages if message.voice in options.hold_out]
    pairs = [pair for pair in all_pairs if not is_held_out(pair)]
    held_pairs = [pair for pair in all_pairs if is_held_out(pair)]
    print(f"Training on {len(messages)} messages and {len(pairs)} pairs")
    print(f"Validating on {len(held_messages)} messages and {len(held_pairs)} pairs", flush=True)

    model = Tagger().train()
    if options.continue_from:
        model.load_state_dict(model.state_dict() | torch.load(options.continue_from))
    optimizer = make_optimizer(model)
    options.checkpoints.mkdir(parents=True, exist_ok=True)

    for epoch in range(options.epochs):
        started = time.monotonic()
        examples = [
            *map(encode_message, vary_messages(messages, random)),
            *map(encode_pair, vary_pairs(pairs, messages, random)),
        ]
        batches = make_batches(random.sample(examples, len(examples)), BATCH_TOKENS)
        random.shuffle(batches)
        loss = 0.0
        for index, batch in enumerate(batches):
            progress = (epoch + (index + 0.5) / len(batches)) / options.epochs
            loss += train_step(model, optimizer, batch, options.learning_rate * schedule(progress))
        tokens = sum(len(example.token_ids) for example in examples)
        seconds = time.monotonic() - started
        print(f"\nEpoch {epoch + 1}: loss {loss / len(batches):.3f}, {tokens} tokens in {seconds:.0f} s\n")

        torch.save(model.trained_weights(), options.checkpoints / f"epoch-{epoch + 1}.pt")
        shipped = as_shipped(model)
        export(shipped, options.output / "assets" / "tagger")
        record_parity(shipped, options.output / "test" / "models" / "tagger" / "parity.json")
        print(report(shipped, held_messages, held_pairs), flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--learning-rate", type=float, default=1e-3, help="at its peak")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--hold-out", nargs="*", default=HELD_OUT_VOICES, metavar="VOICE", help="voices to validate on")
    parser.add_argument("--continue-from", type=Path, metavar="CHECKPOINT", help="its weights, on a new schedule")
    parser.add_argument("--data", type=Path, default=ROOT / "training" / "data", help="see labels.md")
    parser.add_argument("--checkpoints", type=Path, default=ROOT / ".cache" / "tagger", help="gets epoch-N.pt")
    parser.add_argument("--output", type=Path, default=ROOT, help="gets assets/tagger/ and test/models/tagger/parity.json")
    return parser.parse_args()


def is_held_out(pair: Pair) -> bool:
    """By the earlier clause, which several pairs share, and by its hash, which holds still as the data grows."""
    return zlib.crc32(" ".join(pair.earlier).lower().encode()) % HELD_OUT_PAIRS_ONE_IN == 0


def make_optimizer(model: Tagger) -> torch.optim.Optimizer:
    others = [parameter for name, parameter in model.trained_weights().items() if not name.startswith("heads.")]
    groups = [{"params": others, "pace": 1}, {"params": model.heads.parameters(), "pace": HEAD_PACE}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def schedule(progress: float) -> float:
    return min(progress / WARM_UP_SHARE, (1 - progress) / (1 - WARM_UP_SHARE))


def train_step(model: Tagger, optimizer: torch.optim.Optimizer, batch: Batch, learning_rate: float) -> float:
    logits = model(batch.token_ids, batch.segments)
    losses = [
        weight
        * nn.functional.cross_entropy(
            logits[head].flatten(end_dim=1), batch.targets[head].flatten(), ignore_index=IGNORED, reduction="sum"
        )
        for head, weight in LOSS_WEIGHTS.items()
    ]
    loss = torch.stack(losses).sum() / BATCH_TOKENS
    optimizer.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(model.trained_weights().values(), 1.0)
    for group in optimizer.param_groups:
        group["lr"] = learning_rate * group["pace"]
    optimizer.step()
    return loss.item()


if __name__ == "__main__":
    main()
