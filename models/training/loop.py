"""The optimisation loop, with checkpoints from which it resumes exactly."""

import hashlib
import json
import logging
import os
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from tqdm import tqdm

from ...text.errors import UsageError
from .corpus import Corpus, sentences_of

_log = logging.getLogger(__name__)

CHECKPOINT = "checkpoint.safetensors"
_WARM_UP = 0.05
_CHECKPOINT_SECONDS = 300

Batch = TypeVar("Batch")


class _PooledDropout(nn.Module):
    """Dropout that takes its masks from random offsets in one pool, drawn in advance.

    Drawing a new mask for every call takes a fifth of a CPU's training time.
    """

    def __init__(self, pool: Tensor, rate: float) -> None:
        super().__init__()
        self._pool = pool
        self.p = rate

    def forward(self, hidden: Tensor) -> Tensor:
        spare = len(self._pool) - hidden.numel()
        if not self.training or spare < len(self._pool) // 2:
            return nn.functional.dropout(hidden, self.p, self.training)
        start = int(torch.randint(spare, ()))
        return hidden * self._pool[start : start + hidden.numel()].view_as(hidden).to(hidden.dtype)


def _pool_dropout(model: nn.Module) -> None:
    pools: dict[float, Tensor] = {}
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Dropout) and 0 < child.p < 1:
                if child.p not in pools:
                    pools[child.p] = nn.functional.dropout(torch.ones(1 << 22), child.p)
                if hasattr(parent, "query"):
                    child.p = 0.0  # attention's dropout is drawn inside its kernel, out of reach
                else:
                    setattr(parent, name, _PooledDropout(pools[child.p], child.p))


def fingerprint(settings: Any, corpora: Sequence[Corpus]) -> str:
    """A hash of the settings and data, so that a checkpoint resumes only the same training."""
    digest = hashlib.sha256(
        json.dumps([asdict(settings), [each.share for each in corpora]]).encode()
    )
    for sentence in sentences_of(corpora):
        digest.update(json.dumps(sentence[:3]).encode())
        digest.update(b"" if sentence.taught is None else sentence.taught.tobytes())
    return digest.hexdigest()


def fit(
    model: nn.Module,
    batches_of: Callable[[int], Sequence[Batch]],
    loss_of: Callable[[Batch], Tensor],
    *,
    epochs: int,
    learning_rate: float,
    checkpoint: Path,
    fingerprint: str,
    after_epoch: Callable[[int], None],
    classifier_boost: float = 1.0,
) -> None:
    """`classifier_boost` multiplies the learning rate of the classifiers."""
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    device = next(model.parameters()).device
    if device.type == "cpu":
        _pool_dropout(model)
    weights: dict[str, Tensor] = {
        name: each for name, each in model.named_parameters() if each.requires_grad
    }
    alike = defaultdict(list)
    for name, each in weights.items():
        boost = classifier_boost if ".classifier." in name else 1.0
        alike[0.02 if each.ndim > 1 else 0.0, boost].append(each)
    groups = [
        {"params": members, "weight_decay": decay, "boost": boost}
        for (decay, boost), members in alike.items()
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    resumed_epoch, resumed_step = _restore(checkpoint, fingerprint, weights, optimizer, device)
    saved_at = time.monotonic()
    for epoch in range(resumed_epoch, epochs):
        batches = batches_of(epoch)
        first = resumed_step if epoch == resumed_epoch else 0
        model.train()
        steps = tqdm(
            range(first, len(batches)),
            desc=f"epoch {epoch + 1}/{epochs}",
            initial=first,
            total=len(batches),
            unit="batch",
            mininterval=1 if os.isatty(2) else 30,
        )
        mean_loss = None
        for step in steps:
            done = (epoch + (step + 0.5) / len(batches)) / epochs
            rate = learning_rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            for group in optimizer.param_groups:
                group["lr"] = rate * group["boost"]
            loss = loss_of(batches[step])
            loss.backward()
            nn.utils.clip_grad_norm_(weights.values(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            mean_loss = loss.item() if mean_loss is None else 0.99 * mean_loss + 0.01 * loss.item()
            steps.set_postfix(loss=f"{mean_loss:.4f}", refresh=False)
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                _save(checkpoint, fingerprint, (epoch, step + 1), weights, optimizer, device)
                saved_at = time.monotonic()
        _save(checkpoint, fingerprint, (epoch + 1, 0), weights, optimizer, device)
        model.eval()
        after_epoch(epoch)
    model.eval()
    if resumed_epoch == epochs:
        after_epoch(epochs - 1)


def _save(
    path: Path,
    fingerprint: str,
    position: tuple[int, int],
    weights: dict[str, Tensor],
    optimizer: torch.optim.Optimizer,
    device: torch.device,
) -> None:
    tensors = {"random": torch.get_rng_state()}
    if device.type == "cuda":  # dropout on a GPU draws from that GPU's own generator
        tensors["random_cuda"] = torch.cuda.get_rng_state(device)
    for name, weight in weights.items():
        tensors[f"weight/{name}"] = weight.detach()
        tensors |= {f"{key}/{name}": value for key, value in optimizer.state[weight].items()}
    partial = path.with_suffix(".partial")
    save_file(tensors, partial, {"fingerprint": fingerprint, "position": json.dumps(position)})
    partial.replace(path)


def _restore(
    path: Path,
    fingerprint: str,
    weights: dict[str, Tensor],
    optimizer: torch.optim.Optimizer,
    device: torch.device,
) -> tuple[int, int]:
    """Load the checkpoint, if there is one, and return the epoch and step to go on from."""
    if not path.exists():
        return 0, 0
    with safe_open(path, "pt") as file:
        saved = file.metadata()
    if saved["fingerprint"] != fingerprint:
        raise UsageError(f"{path} is from other data or settings; delete it or change --output")
    tensors = load_file(path)
    torch.set_rng_state(tensors.pop("random"))
    # Training may have begun on a CPU and go on with a GPU, or the other way round.
    if (gpu_state := tensors.pop("random_cuda", None)) is not None and device.type == "cuda":
        torch.cuda.set_rng_state(gpu_state, device)
    for key, tensor in tensors.items():
        kind, name = key.split("/", 1)
        if kind == "weight":
            weights[name].data.copy_(tensor)
        else:
            optimizer.state[weights[name]][kind] = tensor.to(weights[name].device, copy=True)
    epoch, step = json.loads(saved["position"])
    _log.info("resuming at epoch %d, batch %d", epoch + 1, step + 1)
    return epoch, step
