"""Low-rank adapters (LoRA): a frozen network, and a small learnt change to each upper matrix."""

import shutil
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from ..hardware import has_fast_bfloat16
from ..info import ADAPTER, INNER_HEAD
from ..transformer.weights import DOWN, UP, TwoLayerHead

RANK = 16
# The lower layers only spell, and gradients that stop above them cost less.
_ADAPTED_SHARE = 0.7
_SEGMENTS = "embeddings.token_type_embeddings.weight"


class _FrozenProduct(torch.autograd.Function):
    """`rows @ weight.T`, given both layouts. A CPU is a third slower on a transposed matrix."""

    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor, transposed: Tensor) -> Tensor:
        context.weight = weight
        return rows.to(weight.dtype) @ transposed

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return gradients[0] @ context.weight, None, None


class AdaptedLinear(nn.Module):
    """A frozen linear layer, to whose matrix `up @ down` is added. With rank 0, nothing is."""

    weight: Tensor
    transposed: Tensor
    bias: Tensor

    def __init__(self, linear: nn.Linear, rank: int, dtype: torch.dtype) -> None:
        super().__init__()
        weight = linear.weight.detach().to(dtype)
        self.register_buffer("weight", weight)
        self.register_buffer("transposed", weight.T.contiguous())
        self.register_buffer("bias", linear.bias.detach().to(dtype))
        self.down = nn.Parameter(torch.randn(rank, linear.in_features) * linear.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(linear.out_features, rank))
        self.requires_grad_(rank > 0)

    def forward(self, rows: Tensor) -> Tensor:
        product: Tensor = _FrozenProduct.apply(rows, self.weight, self.transposed)
        product = product + self.bias
        return product + rows @ self.down.T @ self.up.T if len(self.down) else product


def add_adapters(model: Any, earlier: dict[str, Tensor], device: str) -> None:
    """Freeze all but the classifiers, and add adapters, which go on from any `earlier` ones."""
    model.base_model.requires_grad_(False)
    dtype = torch.bfloat16 if has_fast_bfloat16(device) else torch.float32
    layers = model.base_model.encoder.layer
    first = len(layers) - max(1, round(_ADAPTED_SHARE * len(layers)))
    for number, layer in enumerate(layers):
        for name, module in [*layer.named_modules()]:
            if isinstance(module, nn.Linear):
                layer.set_submodule(name, AdaptedLinear(module, RANK * (number >= first), dtype))
    for module in model.modules():
        if isinstance(module, nn.Dropout):  # so few weights need none
            module.p = 0.0
    model.load_state_dict(
        {name: each for name, each in earlier.items() if name.endswith((DOWN, UP))}, strict=False
    )


def save_adapter(model: Any, folder: Path) -> None:
    """Save what the base lacks: the adapters, the classifiers and the mark of capitals."""
    head = model.classifier
    if isinstance(head, TwoLayerHead):
        save_file(head.inner.state_dict(), folder / INNER_HEAD)
        head = head.outer
    stored = head.state_dict(prefix="classifier.")
    for name, weight in model.named_parameters():
        if name.endswith((DOWN, UP)) and weight.numel():
            stored[name] = weight.detach().half()
        elif name.endswith(_SEGMENTS):
            stored[name] = weight.detach()
    model.config.architectures = [type(model).__name__]
    model.config.save_pretrained(folder)
    save_file(stored, folder / ADAPTER)
    for path in folder.glob("*.safetensors"):  # written for their owner alone
        shutil.copymode(folder / "config.json", path)
