"""Writes the trained weights as an ONNX graph that reads the frozen ones from the encoder's own file."""

import io
import json
from pathlib import Path

import onnx
import torch
from torch import nn

from model import AdaptedLinear, Tagger
from vocabulary import HEADS
from words import CLOSE, OPEN, encoder_file

ENCODER_WEIGHTS = "model.safetensors"


def as_shipped(model: Tagger) -> Tagger:
    """A copy with its adapters in half precision, so that what is validated is what is exported."""
    shipped = Tagger(attention="eager")
    shipped.load_state_dict(model.state_dict())
    for module in shipped.modules():
        if isinstance(module, AdaptedLinear):
            module.down, module.up = nn.Parameter(module.down.half()), nn.Parameter(module.up.half())
    return shipped.eval()


def export(model: Tagger, folder: Path) -> None:
    traced = io.BytesIO()
    torch.onnx.export(
        Probabilities(model).eval(),
        (torch.tensor([[OPEN, 2000, CLOSE, 2000, CLOSE]]), torch.tensor([[0, 0, 0, 1, 1]])),
        traced,
        input_names=["token_ids", "segments"],
        output_names=list(HEADS),
        dynamic_axes={"token_ids": {1: "tokens"}, "segments": {1: "tokens"}},
        opset_version=17,
        # Either of these would rewrite the frozen tensors, which must keep the bytes that they have in the file.
        dynamo=False,
        do_constant_folding=False,
    )
    graph = onnx.load_from_string(traced.getvalue())
    frozen = {name for name, parameter in model.encoder.named_parameters() if not parameter.requires_grad}
    point_at_encoder(graph, frozen)
    write_atomically(folder / "tagger.onnx", graph.SerializeToString())
    write_atomically(folder / "classes.json", (json.dumps(HEADS, indent=2) + "\n").encode())


class Probabilities(nn.Module):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(self, token_ids: torch.Tensor, segments: torch.Tensor) -> tuple[torch.Tensor, ...]:
        logits = self.tagger(token_ids, segments)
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
