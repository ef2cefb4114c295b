"""Labelled sentences as batches of pieces, with a target for each token."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..info import ModelInfo
from ..transformer.pieces import PieceEncoder
from ..transformer.windows import Ints, batch_by_length, plan_windows
from .augment import Augmenter
from .corpus import Corpus, Labelled, LabelledArticle, Targets
from .settings import TransformerSettings
from .targets import Labels

_LONE_SENTENCE_RATE = 0.12


class Example(NamedTuple):
    pieces: Ints
    start: int
    """Where the first token begins, after the framing pieces."""
    sizes: Ints
    """How many pieces each token has."""
    targets: Targets
    unstated: NDArray[np.bool_]
    """For each outer tag, whether its corpus would write `O` in its place."""


@dataclass(frozen=True, kw_only=True)
class ExampleMaker:
    encoder: PieceEncoder
    labels: Labels
    info: ModelInfo
    settings: TransformerSettings

    def epoch(self, corpora: Sequence[Corpus], epoch: int) -> list[list[Example]]:
        """One epoch's batches, the same for the same arguments, so that training can resume."""
        seed = self.settings.seed
        rng = random.Random(f"{seed} {epoch}")
        examples: list[Example] = []
        for corpus in corpora:
            augmenter = Augmenter(corpus.articles) if self.settings.augment else None
            nested, unstated = corpus.nested, self.labels.unstated_in(corpus)
            for article in corpus.draw(epoch, seed):
                for passage in self._passages(article, rng):
                    altered = augmenter.alter(passage, article.lang, rng) if augmenter else passage
                    examples += self._examples(altered, unstated, nested=nested)
        rng.shuffle(examples)
        lengths = [len(example.pieces) for example in examples]
        batches = batch_by_length(lengths, self.settings.batch_pieces)
        rng.shuffle(batches)
        return [[examples[index] for index in batch] for batch in batches]

    def _passages(self, article: LabelledArticle, rng: random.Random) -> Iterator[list[Labelled]]:
        """Runs of sentences of varied length, so that the model copes with any context."""
        passage: list[Labelled] = []
        room = 0
        for sentence in article.sentences:
            size = sum(map(len, self.encoder.encode(sentence.tokens)))
            if passage and size > room:
                yield passage
                passage = []
            if not passage:
                alone = rng.random() < _LONE_SENTENCE_RATE
                room = 0 if alone else round(self.info.context_pieces * rng.uniform(0.6, 1.2))
            passage.append(sentence)
            room -= size
        if passage:
            yield passage

    def _examples(
        self, passage: Sequence[Labelled], unstated: NDArray[np.bool_], *, nested: bool
    ) -> Iterator[Example]:
        pieces = self.encoder.encode([token for each in passage for token in each.tokens])
        rows = [
            self.labels.of_gold(each, nested=nested) if each.taught is None else each.taught
            for each in passage
        ]
        targets = np.concatenate(rows, dtype=np.float16)
        sizes = [*map(len, pieces)]
        offsets, window = [0, *accumulate(sizes)], self.info.window_pieces - 2
        for start, end, _, _ in plan_windows(offsets, [0, len(pieces)], context=0, window=window):
            framed = np.array(self.encoder.frame(pieces[start:end]))
            opening = len(self.encoder.opening)
            yield Example(framed, opening, np.array(sizes[start:end]), targets[start:end], unstated)
