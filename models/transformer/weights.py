"""Loads and saves checkpoints, in transformers' own layout or with int8 matrices."""

import shutil
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ..checkpoints import base_of
from ..info import ADAPTER, INNER_HEAD, INT8_WEIGHTS
from .layers import SCALE_SUFFIX, dequantize

# How the names of an adapter's two factors end.
DOWN, UP = ".down", ".up"


class TwoLayerHead(nn.Module):
    """Stands in for a model's classifier: the outer tags' logits, then the inner tags'."""

    def __init__(self, outer: nn.Module, inner: nn.Linear) -> None:
        super().__init__()
        self.outer = outer
        self.inner = inner

    def forward(self, hidden: Tensor) -> Tensor:
        return torch.cat([self.outer(hidden), self.inner(hidden)], dim=-1)


def quiet_transformers() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


def load_model(folder: Path, *, merge: bool = True, **options: Any) -> tuple[Any, set[str]]:
    """The float32 token classifier in a folder, and the names of the weights that it lacks.

    An adapter is put on its base. Without `merge` its factors are left out, to be trained further.
    """
    quiet_transformers()
    config = transformers.AutoConfig.from_pretrained(folder)
    model_class = transformers.MODEL_FOR_TOKEN_CLASSIFICATION_MAPPING[type(config)]
    base, adapter = base_of(folder), load_adapter(folder)
    quantised = (base / INT8_WEIGHTS).exists()
    model, report = model_class.from_pretrained(
        None if quantised else base,
        config=config,
        state_dict=dequantize(load_file(base / INT8_WEIGHTS)) if quantised else None,
        dtype=torch.float32,
        output_loading_info=True,
        **{"ignore_mismatched_sizes": bool(adapter), **options},
    )
    weights = model.state_dict()
    for name, stored in adapter.items():
        if name in weights:
            weights[name].copy_(stored)
        elif merge and name.endswith(UP):
            stem = name.removesuffix(UP)
            weights[f"{stem}.weight"].addmm_(stored, adapter[stem + DOWN])
    return model, set(report["missing_keys"]) - set(adapter)


def load_adapter(folder: Path) -> dict[str, Tensor]:
    """Empty if the model is no adapter."""
    stored = load_file(folder / ADAPTER) if (folder / ADAPTER).exists() else {}
    return {name: each.float() for name, each in stored.items()}


def load_inner_head(folder: Path) -> nn.Linear:
    tensors = load_file(folder / INNER_HEAD)
    outputs, inputs = tensors["weight"].shape
    head = nn.Linear(inputs, outputs)
    head.load_state_dict(tensors)
    return head


def save_model(model: Any, folder: Path, *, int8: bool = False) -> None:
    """Save a checkpoint. The inner head gets its own file, so transformers can load the rest."""
    head = model.classifier if isinstance(getattr(model, "classifier", 0), TwoLayerHead) else None
    if head:
        save_file(head.inner.state_dict(), folder / INNER_HEAD)
        model.classifier = head.outer
    if int8:
        model.config.architectures = [type(model).__name__]
        model.config.save_pretrained(folder)
        save_file(_quantize(model.state_dict()), folder / INT8_WEIGHTS)
    else:
        model.save_pretrained(folder)
    if head:
        model.classifier = head
    for path in folder.glob("*.safetensors"):  # written for their owner alone
        shutil.copymode(folder / "config.json", path)


def _quantize(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """The weights, with each large matrix stored as int8 and a scale for each of its rows."""
    stored = {}
    for name, weight in weights.items():
        if weight.ndim == 2 and len(weight) >= 128:
            scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            stored[name] = (weight / scale).round().to(torch.int8)
            stored[name + SCALE_SUFFIX] = scale
        else:
            stored[name] = weight.contiguous()
    return stored
