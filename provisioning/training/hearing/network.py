"""The encoder of `whisper-base`, at half the frame rate in its upper layers, with a CTC head."""

import tempfile
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from shiritori_device.hearing.models import REVISIONS
from shiritori_device.hearing.phonemes import ALPHABET

MELS, WIDTH, HEADS, LAYERS = 80, 512, 8, 6
FINE_LAYERS = 1  # frozen, and at 50 frames a second; the rest take two frames as one
HEAD_WIDTH = 192
POSITIONS = 600  # 12 seconds
FURTHEST_SHIFT = 80
REACHES = (0, 5, 15)  # frames to either side, over which the loudest is taken


class Product(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    """A matrix product by NumPy, which is a third quicker than PyTorch's on an AMD processor."""

    @staticmethod
    def forward(context: Any, rows: Tensor, weights: Tensor) -> Tensor:
        context.inputs = rows.detach().numpy(), weights.detach().numpy()
        return torch.from_numpy(context.inputs[0] @ context.inputs[1].T)

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor, Tensor]:
        (rows, weights), slopes = context.inputs, slope.contiguous().numpy()
        return torch.from_numpy(slopes @ weights), torch.from_numpy(slopes.T @ rows)


class Linear(nn.Linear):  # type: ignore[misc, unused-ignore]
    def forward(self, frames: Tensor) -> Tensor:
        if not self.training:
            return super().forward(frames)
        product = Product.apply(frames.flatten(0, 1), self.weight).unflatten(0, frames.shape[:2])
        return product if self.bias is None else product + self.bias


class Layer(nn.Module):  # type: ignore[misc, unused-ignore]
    """Its parts are named as in Whisper's checkpoint."""

    def __init__(self) -> None:
        super().__init__()
        self.self_attn = nn.ModuleDict(
            {f"{n}_proj": Linear(WIDTH, WIDTH, bias=n != "k") for n in ("q", "k", "v", "out")}
        )
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.fc1, self.fc2 = Linear(WIDTH, 4 * WIDTH), Linear(4 * WIDTH, WIDTH)

    def forward(self, frames: Tensor) -> Tensor:
        *inputs, output = self.self_attn.values()
        normed, shape = (
            self.self_attn_layer_norm(frames),
            (frames.shape[0], -1, HEADS, WIDTH // HEADS),
        )
        heads = (projection(normed).reshape(shape).transpose(1, 2) for projection in inputs)
        attended = functional.scaled_dot_product_attention(*heads)
        frames = frames + output(attended.transpose(1, 2).flatten(2))
        return frames + self.fc2(functional.gelu(self.fc1(self.final_layer_norm(frames))))


class Head(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self) -> None:
        super().__init__()
        # A few of Whisper's features dwarf the rest, so each is standardised.
        self.mean, self.spread = nn.Buffer(torch.zeros(WIDTH)), nn.Buffer(torch.ones(WIDTH))
        self.split = nn.Linear(WIDTH, 2 * HEAD_WIDTH)
        self.loudness = nn.Conv1d(
            len(REACHES) + 1, HEAD_WIDTH, 9, padding=8, dilation=2, bias=False
        )
        nn.init.zeros_(self.loudness.weight)
        self.context = nn.ModuleList(
            nn.Conv1d(HEAD_WIDTH, HEAD_WIDTH, 3, padding=step, dilation=step) for step in (1, 2, 1)
        )
        self.sounds = nn.Linear(HEAD_WIDTH, len(ALPHABET))

    def forward(self, frames: Tensor, loudness: Tensor) -> Tensor:
        """Log probabilities, by clip, frame of 20 ms and phoneme."""
        frames = functional.dropout((frames - self.mean) / self.spread, 0.1, self.training)
        hidden = self.split(frames).reshape(frames.shape[0], -1, HEAD_WIDTH).transpose(1, 2)
        hidden = (hidden + self.loudness(loudness)).relu()
        for layer in self.context:
            hidden = hidden + layer(hidden).relu()
        return self.sounds(hidden.transpose(1, 2)).log_softmax(2)


class Network(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv1d(MELS, WIDTH, 3, padding=1)
        self.conv2 = nn.Conv1d(WIDTH, WIDTH, 3, stride=2, padding=1)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.layer_norm = nn.LayerNorm(WIDTH)
        file = hf_hub_download(
            "openai/whisper-base", "model.safetensors", revision=REVISIONS["base"]
        )
        stock = load_file(file)
        self.load_state_dict({name: stock[f"model.encoder.{name}"] for name in self.state_dict()})
        self.positions = stock["model.encoder.embed_positions.weight"][:POSITIONS].clone()
        for frozen in (self.conv1, self.conv2, self.layers[:FINE_LAYERS]):
            frozen.requires_grad_(False)
        self.change = Linear(WIDTH, WIDTH, bias=False)  # from one frame of a pair to the other
        nn.init.zeros_(self.change.weight)
        self.head = Head()

    def forward(self, spectrogram: Tensor) -> Tensor:
        return self.head(self.encoded(spectrogram), loudness_of(spectrogram))

    def encoded(self, spectrogram: Tensor) -> Tensor:
        frames = functional.gelu(self.conv2(functional.gelu(self.conv1(spectrogram))))
        # Practice clips are short, but a word may come late in a recording.
        shift = int(FURTHEST_SHIFT * torch.rand(()) ** 3) if self.training else 0
        frames = frames.transpose(1, 2).contiguous()
        frames = frames + self.positions[shift : shift + frames.shape[1]]
        for number, layer in enumerate(self.layers):
            if number == FINE_LAYERS:
                first, second = frames[:, 0::2], frames[:, 1::2]
                frames = (first + second) / 2 + self.change(second - first)
            frames = layer(frames)
        return self.layer_norm(frames)


def loudness_of(spectrogram: Tensor) -> Tensor:
    """Bels under the clip's peak, near each frame and on the whole.

    Whisper has learnt to hear a soft voice as well as a loud one, and so to hear the television.
    """
    power = (10 ** (4 * spectrogram - 4)).sum(1, keepdim=True)
    bels = functional.avg_pool1d(power, 2).log10()
    under = (bels - bels.amax(2, keepdim=True)).clamp(min=-3)
    near = [functional.max_pool1d(under, 2 * reach + 1, 1, reach) for reach in REACHES]
    return torch.cat([*near, under.mean(2, keepdim=True).expand_as(under)], 1)


def export(network: Network, path: Path) -> None:
    """As ONNX in int8. Seven bits of range keep processors without VNNI from overflowing."""
    with tempfile.NamedTemporaryFile(suffix=".onnx") as whole:
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, MELS, 100),),
            whole.name,
            input_names=["spectrogram"],
            dynamic_axes={"spectrogram": {2: "frames"}},
            dynamo=False,
        )
        quantize_dynamic(
            whole.name, path, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
        )
