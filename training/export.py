"""The trained network as the two ONNX graphs that the hook runs."""

from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from lexicon.reader.activities import activities
from lexicon.reader.features import FACT_WIDTH, MATCH_WIDTH
from lexicon.reader.inference import EFFECT_GRAPH, WINDOW_GRAPH
from training.network import OUTPUTS, WIDTH, Network

_TRACED_LENGTH = 24


class _WindowGraph(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network, self.encoder = network, network.encoder

    def forward(self, vectors: Tensor, roles: Tensor, cues: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return self.network.read(self.encoder(vectors, roles), roles >= 0, cues)


class _EffectGraph(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.scopes = network.scopes

    def forward(
        self, states: Tensor, activity: Tensor, topic: Tensor, shares: Tensor, matches: Tensor, facts: Tensor
    ) -> Tensor:
        logits: Tensor = self.scopes(
            states, torch.ones_like(states[..., 0], dtype=torch.bool), activity, topic, shares, matches, facts
        )
        return logits


def export(network: Network, folder: Path) -> None:
    """The encoder's weights get 7 bits, since 8 can overflow on processors without VNNI."""
    network.cpu().eval()
    width, roles = network.encoder.roles.embedding_dim, torch.full((1, _TRACED_LENGTH), 2)
    window = {
        "vectors": (torch.zeros(1, _TRACED_LENGTH, width), 1),
        "roles": (roles, 1),
        "cues": (torch.zeros(1, len(activities()), _TRACED_LENGTH), 2),
    }
    effect = {
        "states": (torch.zeros(1, _TRACED_LENGTH, WIDTH), 1),
        "activity": (torch.zeros(1, 1, dtype=torch.long), 0),
        "topic": (torch.zeros(1, 1, OUTPUTS), 0),
        "shares": (torch.zeros(1, 1, 2, _TRACED_LENGTH), 3),
        "matches": (torch.zeros(1, 1, _TRACED_LENGTH, MATCH_WIDTH), 2),
        "facts": (torch.zeros(1, 1, FACT_WIDTH + width), 0),
    }
    _trace(_EffectGraph(network), effect, folder / EFFECT_GRAPH)
    with TemporaryDirectory() as scratch:
        _trace(_WindowGraph(network), window, exact := Path(scratch, WINDOW_GRAPH))
        graph = onnx.load(exact).graph
        nodes, weights = graph.node, {one.name for one in graph.initializer if min(one.dims, default=0) == width}
        large = [node.name for node in nodes if node.op_type == "MatMul" and node.input[1] in weights]
        settings = {"weight_type": QuantType.QInt8, "per_channel": True, "reduce_range": True}
        quantize_dynamic(exact, folder / WINDOW_GRAPH, nodes_to_quantize=large, **settings)


def _trace(graph: nn.Module, inputs: dict[str, tuple[Tensor, int]], path: Path) -> None:
    """Each input comes with the axis that runs along the pieces, or 0 for none."""
    axes = {name: {axis: "pieces"} for name, (_, axis) in inputs.items() if axis}
    examples = tuple(example for example, _ in inputs.values())
    torch.onnx.export(
        graph.eval(), examples, path, input_names=[*inputs], dynamic_axes=axes, dynamo=False, opset_version=20
    )
