"""Writes the trained weights: the adapters, and an ONNX graph that points into the encoder's file for the frozen."""

import copy
import io
import json
from pathlib import Path

import onnx
import safetensors.torch
import torch
from torch import nn

from model import AdaptedLinear, Tagger
from vocabulary import HEADS
from words import CLOSE, OPEN, encoder_file

ENCODER_WEIGHTS = "model.safetensors"
WORD_TABLE = "embeddings.word_embeddings.weight"


def as_shipped(model: Tagger) -> Tagger:
    """A copy with its adapters in half precision, so that what is validated is what is exported."""
    shipped = Tagger(attention="eager")
    shipped.load_state_dict(model.state_dict())
    for module in shipped.modules():
        if isinstance(module, AdaptedLinear):
            module.down, module.up = nn.Parameter(module.down.half()), nn.Parameter(module.up.half())
    return shipped.eval()


def export(model: Tagger, folder: Path) -> None:
    """The runtime merges the adapters itself. Left to onnxruntime, that takes several copies of every weight."""
    model = copy.deepcopy(model)
    adapters: dict[str, torch.Tensor] = {}
    for name, module in list(model.encoder.named_modules()):
        if isinstance(module, AdaptedLinear):
            adapters |= {f"{name}.down": module.down.T.contiguous(), f"{name}.up": module.up.T.contiguous()}
            model.encoder.set_submodule(name, MergedLinear(module))
    graph = trace(model)
    frozen = {name for name, parameter in model.encoder.named_parameters() if not parameter.requires_grad}
    point_at_encoder(graph, frozen - {WORD_TABLE})
    write_atomically(folder / "tagger.onnx", graph.SerializeToString())
    write_atomically(folder / "adapters.safetensors", safetensors.torch.save(adapters))
    write_atomically(folder / "classes.json", (json.dumps(HEADS, indent=2) + "\n").encode())


class MergedLinear(nn.Module):
    """Expects what src/models/tagger/weights.ts puts in the frozen weight's place: the merged one, transposed."""

    def __init__(self, adapted: AdaptedLinear) -> None:
        super().__init__()
        # Only its shape is exported. With equal values, the exporter would take two weights for one.
        self.weight = nn.Parameter(adapted.weight.T.contiguous(), requires_grad=False)
        self.bias = adapted.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return inputs @ self.weight + self.bias


def trace(model: Tagger) -> onnx.ModelProto:
    token_ids = torch.tensor([[OPEN, 2000, CLOSE, 2000, CLOSE]])
    inputs = {
        "embeddings": model.encoder.embeddings.word_embeddings(token_ids),
        "token_ids": token_ids,
        "segments": torch.tensor([[0, 0, 0, 1, 1]]),
    }
    traced = io.BytesIO()
    torch.onnx.export(
        Probabilities(model).eval(),
        tuple(inputs.values()),
        traced,
        input_names=list(inputs),
        output_names=list(HEADS),
        dynamic_axes={name: {1: "tokens"} for name in inputs},
        opset_version=17,
        # Either of these would rewrite the frozen tensors, which must keep their names and their places in the file.
        dynamo=False,
        do_constant_folding=False,
    )
    return onnx.load_from_string(traced.getvalue())


class Probabilities(nn.Module):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        logits = self.tagger.read(*inputs)
        return tuple(logits[head].softmax(dim=-1) for head in HEADS)


def point_at_encoder(graph: onnx.ModelProto, frozen: set[str]) -> None:
    # A safetensors file is the length of its header, a JSON header, then the tensors' bytes.
    with Path(encoder_file(ENCODER_WEIGHTS)).open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data_start = file.tell()
    tensors = {tensor.name: tensor for tensor in graph.graph.initializer}
    for name in frozen:
        tensor = tensors[f"tagger.encoder.{name}"]
        start, end = header[name]["data_offsets"]
        onnx.external_data_helper.set_external_data(tensor, ENCODER_WEIGHTS, data_start + start, end - start)
        tensor.ClearField("raw_data")


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".tmp")
    draft.write_bytes(content)
    draft.replace(path)
