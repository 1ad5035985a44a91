"""The encoder (a BERT) with one linear head for each task. export.py writes the same arithmetic as an ONNX graph."""

import safetensors.torch
import torch
from torch import nn

from batches import ROLES
from vocabulary import HEADS, MESSAGE_HEADS, WORD_HEADS
from words import PAD, encoder_file

WIDTH, LAYERS, ATTENTION_HEADS = 384, 6, 12
NORM_EPSILON = 1e-12
DROPOUT = 0.1
# Starting the common classes ahead saves the first epoch from learning only that they are common.
HEAD_STARTS = {"label": (3.5, 2.5), "position": (2.0,), "binding": (3.0,), "mode": (2.5,), "mood": (3.0,)}

Weights = dict[str, torch.Tensor]


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        weights = safetensors.torch.load_file(encoder_file("model.safetensors"))
        words, positions, segments = (
            weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        # A batch holds few of the 30,000 tokens, and updating them all would take longer than the batch.
        self.words = nn.Embedding.from_pretrained(words, freeze=False, sparse=True)
        self.positions = nn.Parameter(positions)
        self.roles = nn.Parameter(segments[0].repeat(ROLES, 1))
        self.norm = load_norm(weights, "embeddings")
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{index}") for index in range(LAYERS))

        inputs = dict.fromkeys(WORD_HEADS, WIDTH) | dict.fromkeys(MESSAGE_HEADS, 2 * WIDTH) | {"verdict": 4 * WIDTH}
        self.heads = nn.ModuleDict({head: nn.Linear(inputs[head], len(classes)) for head, classes in HEADS.items()})
        for head, biases in HEAD_STARTS.items():
            self.heads[head].bias.data[: len(biases)] = torch.tensor(biases)

    def forward(self, token_ids: torch.Tensor, roles: torch.Tensor) -> dict[str, torch.Tensor]:
        """Logits by head: [batch, token, class] for words, else [batch, 1, class]."""
        is_real = token_ids != PAD
        states = self.words(token_ids) + self.positions[: token_ids.shape[1]]
        states = self.norm(states + nn.functional.embedding(roles, self.roles))
        for layer in self.layers:
            states = layer(states, is_real[:, None, None, :])

        is_second = roles % 2 == 1
        opening, first, second = states[:, :1], mean_of(states, is_real & ~is_second), mean_of(states, is_second)
        message = torch.cat([opening, first], dim=-1)
        pair = torch.cat([opening, second, first * second, (first - second).abs()], dim=-1)
        inputs = dict.fromkeys(WORD_HEADS, states) | dict.fromkeys(MESSAGE_HEADS, message) | {"verdict": pair}
        return {head: layer(inputs[head]).float() for head, layer in self.heads.items()}


class Layer(nn.Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.attend = load_linear(weights, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        self.mix = load_linear(weights, f"{name}.attention.output.dense")
        self.mixed_norm = load_norm(weights, f"{name}.attention.output")
        self.widen = load_linear(weights, f"{name}.intermediate.dense")
        self.narrow = load_linear(weights, f"{name}.output.dense")
        self.norm = load_norm(weights, f"{name}.output")
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        query, key, value = self.attend(states).unflatten(-1, (3, ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
        # Its many small products are quicker in full precision.
        with torch.autocast("cpu", enabled=False):
            attended = nn.functional.scaled_dot_product_attention(query.float(), key.float(), value.float(), mask)
        states = self.mixed_norm(states + self.dropout(self.mix(attended.transpose(1, 2).flatten(2))))
        return self.norm(states + self.dropout(self.narrow(nn.functional.gelu(self.widen(states)))))


def load_linear(weights: Weights, *names: str) -> nn.Linear:
    weight, bias = (torch.cat([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias"))
    linear = nn.Linear(weight.shape[1], weight.shape[0])
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear


def load_norm(weights: Weights, name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(WIDTH, eps=NORM_EPSILON)
    norm.load_state_dict({part: weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")})
    return norm


def mean_of(states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    weights = mask / mask.sum(dim=1, keepdim=True).clamp(min=1)
    return (weights[:, :, None] * states).sum(dim=1, keepdim=True)
