"""What a network should answer for each token: a probability for each outer and each inner tag."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..decoding.chances import Chances
from .corpus import Corpus, Labelled, Targets, sentences_of


class Labels(NamedTuple):
    """The columns of targets are `O`, then `B-` and `I-` for each label; outer, then inner.

    Where nothing is known of the inner names, their columns are all zero.
    """

    outer: list[str]
    inner: list[str]

    def __or__(self, other: "Labels") -> "Labels":
        return Labels(*(sorted({*own, *more}) for own, more in zip(self, other, strict=True)))

    @property
    def outer_tags(self) -> list[str]:
        return _tags(self.outer)

    @property
    def inner_tags(self) -> list[str]:
        return _tags(self.inner)

    @property
    def width(self) -> int:
        return len(self.outer_tags) + len(self.inner_tags)

    def of_gold(self, sentence: Labelled, *, nested: bool) -> Targets:
        targets = np.zeros((len(sentence.tokens), self.width), np.float32)
        outer, inner = self._layers(targets)
        outer[:, 0] = 1
        inner[:, :1] = nested
        self._write_spans(targets, sentence)
        return targets

    def unstated_in(self, corpus: Corpus) -> NDArray[np.bool_]:
        """Which outer tags the corpus would write as `O`: that, and those of labels it never uses.

        Its `O` must not teach against them. A corpus with no names at all is meant to.
        """
        is_taught = any(each.taught is not None for each in sentences_of([corpus]))
        stated = self.outer if is_taught else labels_of([corpus]).outer or self.outer
        return np.array([True, *(label not in stated for label in self.outer for _ in "BI")])

    def averaged(self, votes: Sequence[Sequence[Chances]], tokens: int) -> Targets:
        """From the teachers' chances for each layer. A label is left to those that have it."""
        targets = np.zeros((tokens, self.width), np.float32)
        for labels, layer, chances in zip(self, self._layers(targets), votes, strict=True):
            for number, label in enumerate(labels):
                if stated := [each[label] for each in chances if label in each]:
                    layer[:, 2 * number + 1 : 2 * number + 3] = np.mean(stated, 0)
            if labels and any(chances):
                _fill_outside(layer)
        return targets

    def merged(self, gold: Labelled, taught: Targets, stated: "Labels") -> Targets:
        """The gold's names, and elsewhere the teachers' chances of labels that it never states."""
        targets = taught.copy()
        for labels, layer, own in zip(self, self._layers(targets), stated, strict=True):
            for label in own:
                number = labels.index(label)
                layer[:, 2 * number + 1 : 2 * number + 3] = 0
            if own or layer.any():
                _fill_outside(layer)
        self._write_spans(targets, gold)
        return targets

    def continued(self, targets: Targets) -> Targets:
        """For a token's later pieces, which continue any name that the token begins."""
        later = targets.copy()
        for layer in self._layers(later):
            layer[:, 2::2] += layer[:, 1::2]
            layer[:, 1::2] = 0
        return later

    def _layers(self, targets: Targets) -> list[Targets]:
        return np.split(targets, [len(self.outer_tags)], axis=1)

    def _write_spans(self, targets: Targets, gold: Labelled) -> None:
        layers = zip(self, self._layers(targets), (gold.outer, gold.inner), strict=True)
        for labels, layer, spans in layers:
            for start, end, label, _ in spans:
                begins = 2 * labels.index(label) + 1
                layer[start:end] = 0
                layer[start, begins] = layer[start + 1 : end, begins + 1] = 1


def labels_of(corpora: Sequence[Corpus]) -> Labels:
    sentences = sentences_of(corpora)
    return Labels(
        sorted({span.label for each in sentences for span in each.outer}),
        sorted({span.label for each in sentences for span in each.inner}),
    )


def _tags(labels: Sequence[str]) -> list[str]:
    return ["O", *(f"{role}-{label}" for label in labels for role in "BI")] if labels else []


def _fill_outside(layer: Targets) -> None:
    """`O` gets what the labels leave. Teachers with different labels may claim more than all."""
    layer[:, 0] = np.maximum(0, 1 - layer[:, 1:].sum(1))
    layer /= layer.sum(1, keepdims=True)
