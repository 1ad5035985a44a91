"""Writes the files that ship: the model as an ONNX graph, its 8-bit weights, its tokens and its classes."""

import json
from pathlib import Path

import onnx
import torch
from torch import nn

from batches import IN_SECOND, ROLES
from model import ATTENTION_HEADS, NORM_EPSILON, Layer, Tagger
from vocabulary import HEADS, MESSAGE_HEADS, WORD_HEADS
from words import CONTEXT_TOKENS, WINDOW_TOKENS, load_tokenizer

#: Operators of onnxruntime's own, each of which does the work of several standard ones.
FUSED = "com.microsoft"
WEIGHTS_FILE = "weights.bin"
PAGE = 4096
LONGEST_INPUT = WINDOW_TOKENS + CONTEXT_TOKENS + 3
LARGEST_BYTE = 127
# Processors without VNNI add two products in 16 bits, which larger weights would overflow.
LARGEST_WEIGHT = 64


def export(model: Tagger, folder: Path) -> None:
    with torch.no_grad():
        graph = build(model)
    write_atomically(folder / WEIGHTS_FILE, take_weights(graph))
    write_atomically(folder / "tagger.onnx", graph.SerializeToString())
    vocabulary = load_tokenizer().get_vocab()
    write_atomically(folder / "tokens.txt", "\n".join(sorted(vocabulary, key=vocabulary.get)).encode())
    write_atomically(folder / "classes.json", (json.dumps(HEADS, indent=2) + "\n").encode())


def take_weights(graph: onnx.ModelProto) -> bytes:
    """onnxruntime maps a file of weights into memory, but holds two copies of those that are inside the graph."""
    content = bytearray()
    for tensor in graph.graph.initializer:
        if len(tensor.raw_data) >= PAGE:
            content += bytes(-len(content) % PAGE)
            onnx.external_data_helper.set_external_data(tensor, WEIGHTS_FILE, len(content), len(tensor.raw_data))
            content += tensor.raw_data
            tensor.ClearField("raw_data")
    return bytes(content)


class Graph:
    """Collects nodes. A value is the name of a node's output, or a tensor, which becomes a constant."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str | torch.Tensor, output: str = "", **attributes: object) -> str:
        output = output or f"{operator}_{len(self.nodes)}"
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(onnx.helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, value: torch.Tensor) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(onnx.numpy_helper.from_array(value.detach().contiguous().numpy(), name))
        return name


def build(model: Tagger) -> onnx.ModelProto:
    graph = Graph()
    is_real = graph.add("Min", "token_ids", torch.tensor(1, dtype=torch.int32))
    states = embed(graph, model)
    for layer in model.layers:
        states = encode(graph, layer, states, is_real)
    add_heads(graph, model, states, is_real)

    describe, kinds = onnx.helper.make_tensor_value_info, onnx.TensorProto
    inputs = [describe(name, kinds.INT32, ["batch", "tokens"]) for name in ("token_ids", "roles", "positions")]
    outputs = [describe(head, kinds.FLOAT, None) for head in HEADS]
    return onnx.helper.make_model(
        onnx.helper.make_graph(graph.nodes, "tagger", inputs, outputs, graph.constants),
        opset_imports=[onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid(FUSED, 1)],
        ir_version=8,
    )


def embed(graph: Graph, model: Tagger) -> str:
    table, scales = quantize_rows(model.words.weight, LARGEST_BYTE)
    # Not Cast: V8 takes over 200 MB to optimise the WebAssembly runtime's one huge function for that.
    words = graph.add("DequantizeLinear", graph.add("Gather", table, "token_ids"), torch.tensor(1.0))
    words = graph.add("Mul", words, graph.add("Gather", scales[:, None], "token_ids"))
    places = graph.add("Gather", model.positions[:LONGEST_INPUT], "positions")
    return add_and_norm(graph, model.norm, words, graph.add("Add", places, graph.add("Gather", model.roles, "roles")))


def encode(graph: Graph, layer: Layer, states: str, is_real: str) -> str:
    parts = multiply(graph, states, *layer.attend.weight.chunk(3))
    attended = graph.add(
        "MultiHeadAttention", *parts, layer.attend.bias, is_real, num_heads=ATTENTION_HEADS, domain=FUSED
    )
    states = add_and_norm(graph, layer.mixed_norm, *multiply(graph, attended, layer.mix.weight), states, layer.mix.bias)
    wide = graph.add("BiasGelu", *multiply(graph, states, layer.widen.weight), layer.widen.bias, domain=FUSED)
    return add_and_norm(graph, layer.norm, *multiply(graph, wide, layer.narrow.weight), states, layer.narrow.bias)


def multiply(graph: Graph, states: str, *weights: torch.Tensor) -> list[str]:
    """Each token has its own scale. With one for a whole batch, a text's answer would depend on the others."""
    largest = graph.add("ReduceMax", graph.add("Abs", states), axes=[-1])
    scale = graph.add("Div", graph.add("Max", largest, torch.tensor(1e-6)), torch.tensor(float(LARGEST_BYTE)))
    zero = torch.tensor(LARGEST_BYTE + 1, dtype=torch.uint8)
    rounded = graph.add("QuantizeLinear", graph.add("Div", states, scale), torch.tensor(1.0), zero)
    return [
        graph.add("MatMulIntegerToFloat", rounded, rows.T, scale, row_scales, zero, domain=FUSED)
        for rows, row_scales in (quantize_rows(weight, LARGEST_WEIGHT) for weight in weights)
    ]


def quantize_rows(weight: torch.Tensor, largest: int) -> tuple[torch.Tensor, torch.Tensor]:
    scales = weight.abs().amax(dim=1).clamp(min=1e-9) / largest
    return (weight / scales[:, None]).round().to(torch.int8), scales


def add_and_norm(graph: Graph, norm: nn.LayerNorm, first: str, second: str, *bias: torch.Tensor) -> str:
    inputs = (first, second, norm.weight, norm.bias, *bias)
    return graph.add("SkipLayerNormalization", *inputs, epsilon=NORM_EPSILON, domain=FUSED)


def add_heads(graph: Graph, model: Tagger, states: str, is_real: str) -> None:
    in_second = graph.add("Gather", (torch.arange(ROLES)[:, None] & IN_SECOND).float(), "roles")
    in_first = graph.add("Sub", graph.add("Gather", torch.tensor([[0.0], [1.0]]), is_real), in_second)
    opening = graph.add("Gather", states, torch.tensor([0]), axis=1)
    first, second = mean_of(graph, states, in_first), mean_of(graph, states, in_second)
    message = graph.add("Concat", opening, first, axis=-1)
    product, distance = graph.add("Mul", first, second), graph.add("Abs", graph.add("Sub", first, second))
    pair = graph.add("Concat", opening, second, product, distance, axis=-1)
    inputs = dict.fromkeys(WORD_HEADS, states) | dict.fromkeys(MESSAGE_HEADS, message) | {"verdict": pair}
    for head, layer in model.heads.items():
        logits = graph.add("Add", graph.add("MatMul", inputs[head], layer.weight.T), layer.bias)
        graph.add("Softmax", logits, output=head)


def mean_of(graph: Graph, states: str, mask: str) -> str:
    count = graph.add("Max", graph.add("ReduceSum", mask, torch.tensor([1])), torch.tensor(1.0))
    return graph.add("MatMul", graph.add("Transpose", graph.add("Div", mask, count), perm=[0, 2, 1]), states)


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".tmp")
    draft.write_bytes(content)
    draft.replace(path)
