"""The network in training: its forward pass with the exits in place, and its loss."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...text.viterbi import Floats
from ..hardware import has_fast_bfloat16
from ..transformer.exits import Stopping, Survivors
from ..transformer.general import padded_inputs, padded_logits
from ..transformer.layers import has_fast_path
from ..transformer.windows import Ints, batch_by_length, packed_reads
from .examples import Example
from .targets import Labels

_INNER_WEIGHT = 0.5
# All the exits together, against the last classifier.
_EXITS_WEIGHT = 1.0
# Each batch has its own limits of doubt, up to this factor from the model's, so that a user may
# move them afterwards.
_DOUBT_RANGE = 3.0


class Reading(NamedTuple):
    """What one classifier made of the pieces that reached it."""

    rows: Ints
    hidden: Tensor
    """Empty unless the network is shaped like BERT."""
    logits: Tensor
    is_last: bool


class Student(nn.Module):
    """It also serves as a tagger's encoder, so that it can be scored between epochs."""

    lanes = 1
    piece_budget = 2048
    runs_on = "training"

    def __init__(self, model: Any, exits: nn.ModuleDict, labels: Labels, stopping: Stopping):
        super().__init__()
        self.model, self.exits = model, exits
        self.labels, self.stopping = labels, stopping
        self._is_packed = has_fast_path(model.config.to_dict())
        self._pieces_read = self._layers_run = 0

    def batches(self, lengths: Sequence[int]) -> list[list[int]]:
        return batch_by_length(lengths, self.piece_budget)

    @torch.inference_mode()
    def logits(self, sequences: Sequence[Ints], reads: Sequence[Ints]) -> Floats:
        logits = np.zeros((sum(map(len, sequences)), self.labels.width), np.float32)
        for reading in self.readings(sequences, self.stopping):
            logits[reading.rows] = reading.logits.cpu().numpy()
        return logits[packed_reads(sequences, reads)]

    def take_share_of_work(self) -> float:
        """The share of the layers that the pieces went through, since the last call."""
        share = self._layers_run / max(1, self._pieces_read * self.model.config.num_hidden_layers)
        self._pieces_read = self._layers_run = 0
        return float(share)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        factor = _DOUBT_RANGE ** float(2 * torch.rand(()) - 1)
        stopping = replace(
            self.stopping,
            plain_doubt=factor * self.stopping.plain_doubt,
            name_doubt=factor * self.stopping.name_doubt,
        )
        every, firsts = self.targets(batch)
        lengths = [len(each.pieces) for each in batch]
        unstated = np.repeat([each.unstated for each in batch], lengths, axis=0)
        as_outside = torch.from_numpy(unstated).to(every.device)
        total = torch.zeros((), device=every.device)
        for rows, _, logits, is_last in self.readings([each.pieces for each in batch], stopping):
            if is_last:
                total += self.cross_entropy(logits, firsts[rows], as_outside[rows])
            else:  # every piece must be sure for its token to stop, so every piece learns
                loss = self.cross_entropy(logits, every[rows], as_outside[rows])
                total += _EXITS_WEIGHT / len(self.exits) * loss
        return total / sum(len(each.sizes) for each in batch)

    def targets(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """The targets (pieces, tags) for every piece of each token, and for its first alone."""
        of_tokens = np.concatenate([each.targets for each in batch], dtype=np.float32)
        sizes = np.concatenate([each.sizes for each in batch])
        inside = [each.start + np.arange(each.sizes.sum()) for each in batch]
        rows = packed_reads([each.pieces for each in batch], inside)
        every, firsts = np.zeros((2, sum(len(e.pieces) for e in batch), self.labels.width), "f")
        every[rows] = np.repeat(self.labels.continued(of_tokens), sizes, axis=0)
        first_rows = rows[sizes.cumsum() - sizes]
        every[first_rows] = firsts[first_rows] = of_tokens
        device = self.model.device
        return torch.from_numpy(every).to(device), torch.from_numpy(firsts).to(device)

    def cross_entropy(
        self, logits: Tensor, targets: Tensor, as_outside: Tensor | None = None
    ) -> Tensor:
        """`as_outside` (pieces, outer tags) marks the tags that all count as a target of `O`."""
        split = len(self.labels.outer_tags)
        outer, inner = logits[:, :split].log_softmax(1), logits[:, split:].log_softmax(1)
        if as_outside is not None:
            outside = outer.masked_fill(~as_outside, -torch.inf).logsumexp(1, keepdim=True)
            outer = torch.cat([outside, outer[:, 1:]], 1)
        return -(targets * torch.cat([outer, _INNER_WEIGHT * inner], 1)).sum()

    def readings(self, sequences: Sequence[Ints], stopping: Stopping | None) -> list[Reading]:
        device = self.model.device
        with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bfloat16(str(device))):
            if self._is_packed:
                return [*self._through_exits(sequences, stopping)]
            logits = padded_logits(self.model, sequences).float()
            return [Reading(np.arange(len(logits)), torch.empty(0), logits, is_last=True)]

    def _through_exits(
        self, sequences: Sequence[Ints], stopping: Stopping | None
    ) -> Iterator[Reading]:
        """The pieces lie end to end, so that those which have stopped cost nothing."""
        network = self.model.base_model
        inputs = padded_inputs(self.model, sequences)
        mask = inputs.pop("attention_mask").bool()
        hidden = network.embeddings(**inputs)[mask]
        if hasattr(network, "embeddings_project"):
            hidden = network.embeddings_project(hidden)
        survivors = Survivors([len(sequence) for sequence in sequences])
        self._pieces_read += len(hidden)
        for number, layer in enumerate(network.encoder.layer, 1):
            self._layers_run += len(hidden)
            attended = _attend(layer.attention.self, hidden, survivors.lengths)
            hidden = layer.attention.output(attended, hidden)
            hidden = layer.output(layer.intermediate(hidden), hidden)
            if str(number) in self.exits:
                with torch.autocast(hidden.device.type, enabled=False):
                    logits = self.exits[str(number)](hidden.float())
                yield Reading(survivors.rows, hidden, logits, is_last=False)
                going_on = survivors.read(logits.detach().cpu().numpy(), stopping)
                if not len(going_on):
                    return
                hidden = hidden.index_select(0, torch.from_numpy(going_on).to(hidden.device))
        yield Reading(survivors.rows, hidden, self.model.classifier(hidden).float(), is_last=True)


def _attend(attention: Any, hidden: Tensor, lengths: Ints) -> Tensor:
    """Self-attention for pieces (pieces, width) that lie end to end. Only here are they padded."""
    mask = torch.from_numpy(np.arange(lengths.max()) < lengths[:, None]).to(hidden.device)
    slots = mask.flatten().nonzero()[:, 0]

    def by_head(rows: Tensor) -> Tensor:
        padded = rows.new_zeros(mask.numel(), rows.shape[1]).index_copy(0, slots, rows)
        return padded.view(*mask.shape, attention.num_attention_heads, -1).transpose(1, 2)

    query, key, value = (
        by_head(part(hidden)) for part in (attention.query, attention.key, attention.value)
    )
    # On a CPU, the fused kernel's backward pass would halve the speed of training.
    scores = (query * query.shape[-1] ** -0.5) @ key.transpose(2, 3)
    scores = scores + torch.where(mask, 0, -torch.inf)[:, None, None].to(scores.dtype)
    attended: Tensor = scores.softmax(-1) @ value
    return attended.transpose(1, 2).reshape(mask.numel(), -1).index_select(0, slots)
