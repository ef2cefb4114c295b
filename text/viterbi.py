"""Constrained Viterbi decoding: per-token scores in, scored spans out."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .records import Span
from .tags import Tag, canonical_label, parse_tag

Floats = NDArray[np.float32]


def viterbi(emissions: Floats, transitions: Floats, first: Floats, last: Floats) -> list[int]:
    """The best path for `emissions` (tokens, tags) under `transitions` (from, to)."""
    best = first + emissions[0]
    came_from = np.empty(emissions.shape, np.int16)
    for step in range(1, len(emissions)):
        candidates = best[:, None] + transitions
        came_from[step] = candidates.argmax(0)
        best = candidates.max(0) + emissions[step]
        if step % 256 == 0:
            best -= best.max()  # keeps float32 precise over very long sentences
    path = [int((best + last).argmax())]
    for step in range(len(emissions) - 1, 0, -1):
        path.append(int(came_from[step, path[-1]]))
    return path[::-1]


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(-1, keepdims=True)), np.float32)


class TagSet:
    """A model's tags, and which may follow which.

    `iob1` lets `I-` open a mention, as it also may for a label that has no `B-` tag.
    """

    def __init__(self, names: Sequence[str], *, iob1: bool = False) -> None:
        self.tags = [parse_tag(name) for name in names]
        self._labels = [canonical_label(tag.label) for tag in self.tags]
        known = set(self.tags)

        def may_open(tag: Tag) -> bool:
            return tag.role in "OBS" or iob1 or Tag("B", tag.label) not in known

        def may_close(tag: Tag) -> bool:
            # With both E- and S- tags, only those end a mention.
            return tag.role in "OES" or not {Tag("E", tag.label), Tag("S", tag.label)} <= known

        self._joins = np.array(
            [
                [a.role in "BI" and b.role in "IE" and a.label == b.label for b in self.tags]
                for a in self.tags
            ]
        )
        self._outside = np.array([tag.role == "O" for tag in self.tags])
        self._opens = np.array([may_open(tag) for tag in self.tags])
        self._closes = np.array([may_close(tag) for tag in self.tags])
        self._allowed = self._joins | np.outer(self._closes, self._opens)
        self._penalties = [
            np.where(allowed, 0, -np.inf).astype(np.float32)
            for allowed in (self._allowed, self._opens, self._closes)
        ]

    def __len__(self) -> int:
        return len(self.tags)

    def decode(self, logits: Floats, lengths: Sequence[int]) -> list[list[Span]]:
        """The spans of each sentence, for `logits` (tokens, tags) of sentences laid end to end.

        A span's score is the probability of its least likely tag.
        """
        spans: list[list[Span]] = [[] for _ in lengths]
        if not len(logits):
            return spans
        scores = log_softmax(logits)
        bounds = np.concatenate([[0], np.cumsum(lengths)])
        path = self._best_valid_path(scores, bounds)
        joined = np.concatenate([[False], self._joins[path[:-1], path[1:]], [False]])
        joined[bounds] = False
        inside = ~self._outside[path]
        starts = np.flatnonzero(inside & ~joined[:-1])
        ends = np.flatnonzero(inside & ~joined[1:]) + 1
        chosen = np.exp(scores[np.arange(len(path)), path]).tolist()
        owners = np.searchsorted(bounds, starts, side="right") - 1
        for start, end, owner in zip(starts.tolist(), ends.tolist(), owners.tolist(), strict=True):
            offset = int(bounds[owner])
            label = self._labels[path[start]]
            spans[owner].append(Span(start - offset, end - offset, label, min(chosen[start:end])))
        return spans

    def _best_valid_path(self, scores: Floats, bounds: NDArray[np.int64]) -> NDArray[np.intp]:
        """Where each token's best tag already makes a valid path, no search can improve on it."""
        path: NDArray[np.intp] = scores.argmax(-1)
        valid = np.concatenate([[True], self._allowed[path[:-1], path[1:]]])
        firsts, lasts = bounds[:-1], bounds[1:] - 1
        valid[firsts] = self._opens[path[firsts]]
        valid[lasts] &= self._closes[path[lasts]]
        ranges = list(pairwise(bounds.tolist()))
        for sentence in np.flatnonzero(~np.logical_and.reduceat(valid, firsts)):
            start, end = ranges[sentence]
            path[start:end] = viterbi(scores[start:end], *self._penalties)
        return path
