"""The frozen encoder with low-rank adapters (LoRA) and one linear head for each task."""

import torch
from torch import nn
from transformers import BertModel

from vocabulary import HEADS, MESSAGE_HEADS, WORD_HEADS
from words import CLOSE, ENCODER, ENCODER_REVISION, PAD

RANK = 64
PADDING_SCORE = -1e4
# Starting the common classes ahead saves the first epoch from learning only that they are common.
HEAD_STARTS = {"label": (3.5, 2.5), "position": (2.0,), "binding": (3.0,), "mode": (2.5,), "mood": (3.0,)}


class Tagger(nn.Module):
    def __init__(self, attention: str = "sdpa") -> None:
        super().__init__()
        # Dropout on attention would rule out the fused kernel.
        self.encoder = BertModel.from_pretrained(
            ENCODER,
            revision=ENCODER_REVISION,
            add_pooling_layer=False,
            attn_implementation=attention,
            attention_probs_dropout_prob=0.0,
        )
        for name, parameter in self.encoder.named_parameters():
            parameter.requires_grad = parameter.dim() == 1 or "token_type" in name
        for name, module in list(self.encoder.named_modules()):
            if isinstance(module, nn.Linear):
                self.encoder.set_submodule(name, AdaptedLinear(module))

        width = self.encoder.config.hidden_size
        self.shared_token = nn.Parameter(torch.zeros(width))
        inputs = dict.fromkeys(WORD_HEADS, width) | dict.fromkeys(MESSAGE_HEADS, 2 * width) | {"verdict": 4 * width}
        self.heads = nn.ModuleDict({head: nn.Linear(inputs[head], len(classes)) for head, classes in HEADS.items()})
        for head, biases in HEAD_STARTS.items():
            self.heads[head].bias.data[: len(biases)] = torch.tensor(biases)

    def forward(self, token_ids: torch.Tensor, segments: torch.Tensor) -> dict[str, torch.Tensor]:
        """Logits by head: [batch, token, class] for words, else [batch, 1, class]."""
        return self.read(self.encoder.embeddings.word_embeddings(token_ids), token_ids, segments)

    def read(
        self, embeddings: torch.Tensor, token_ids: torch.Tensor, segments: torch.Tensor
    ) -> dict[str, torch.Tensor]:
        """The part that is exported: all but the look-up in the table of word embeddings."""
        is_real, is_second = ones_where(token_ids != PAD), ones_where(segments == 1)
        embeddings = embeddings + find_shared_tokens(token_ids, segments)[:, :, None] * self.shared_token
        states = self.encoder.encoder(
            self.encoder.embeddings(inputs_embeds=embeddings, token_type_ids=segments),
            attention_mask=(1 - is_real)[:, None, None, :] * PADDING_SCORE,
        ).last_hidden_state

        opening = states[:, :1]
        first = mean_of(states, is_real * (1 - is_second))
        second = mean_of(states, is_second)
        message = torch.cat([opening, first], dim=-1)
        pair = torch.cat([opening, second, first * second, (first - second).abs()], dim=-1)
        inputs = dict.fromkeys(WORD_HEADS, states) | dict.fromkeys(MESSAGE_HEADS, message) | {"verdict": pair}
        return {head: layer(inputs[head]) for head, layer in self.heads.items()}

    def trained_weights(self) -> dict[str, torch.Tensor]:
        return {name: parameter for name, parameter in self.named_parameters() if parameter.requires_grad}


class AdaptedLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        bound = linear.in_features**-0.5
        self.down = nn.Parameter(torch.empty(RANK, linear.in_features).uniform_(-bound, bound))
        self.up = nn.Parameter(torch.zeros(linear.out_features, RANK))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return nn.functional.linear(inputs, self.weight + self.up.float() @ self.down.float(), self.bias)
        rows = inputs.flatten(end_dim=-2)
        outputs = nn.functional.linear(rows, self.weight, self.bias).addmm_(rows @ self.down.T, self.up.T)
        return outputs.unflatten(0, inputs.shape[:-1])


def find_shared_tokens(token_ids: torch.Tensor, segments: torch.Tensor) -> torch.Tensor:
    """Marks tokens that occur in both halves of a pair, which a few thousand pairs are too few to teach."""
    is_equal = ones_where(token_ids[:, :, None] == token_ids[:, None, :])
    is_across = ones_where(segments[:, :, None] != segments[:, None, :])
    return ones_where((is_equal * is_across).sum(dim=-1) > 0) * ones_where(token_ids > CLOSE)


def ones_where(condition: torch.Tensor) -> torch.Tensor:
    """Not `.float()`, which exports as Cast: V8 takes over 200 MB to optimise onnxruntime's huge function for that."""
    return torch.where(condition, 1.0, 0.0)


def mean_of(states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    count = mask.sum(dim=1, keepdim=True)
    weights = mask / torch.where(count > 0, count, 1.0)
    return weights[:, None, :] @ states
