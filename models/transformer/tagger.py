"""Reads each token at its first piece, in windows, and decodes valid spans."""

from collections.abc import Sequence
from itertools import accumulate, islice
from typing import Protocol

import numpy as np

from ...text.records import Sentence, Span
from ...text.sentences import split_sentences
from ...text.tags import parse_tag, spans_from_tags
from ..manifest import Manifest
from ..viterbi import Floats, TagSet
from .pieces import MAX_PIECES_PER_TOKEN, PieceEncoder
from .windows import batch_by_length, plan_windows

_SCHEME_PROBE = (
    "Yesterday Mary Brown of the United Nations met Peter Smith in New York and London. "
    "Hôm qua, ông Nguyễn Văn Nam gặp bà Trần Thị Lan tại Hà Nội và Đà Nẵng."
)


class Encoder(Protocol):
    """A way of running the network."""

    piece_budget: int

    def logits(self, sequences: Sequence[list[int]], reads: Sequence[list[int]]) -> Floats:
        """Logits (tokens, tags) at the positions `reads` of each sequence, laid end to end."""


class TransformerTagger:
    def __init__(
        self, encoder: Encoder, pieces: PieceEncoder, tags: Sequence[str], manifest: Manifest
    ) -> None:
        self._needs_words = manifest.unit == "word"
        self._encoder = encoder
        self._pieces = pieces
        self._tags = list(tags)
        self._width = len(tags) + len(manifest.inner_tags)
        self._context = manifest.context_pieces
        frame = len(pieces.opening) + len(pieces.closing)
        self._window = max(manifest.window_pieces - frame, MAX_PIECES_PER_TOKEN)
        iob1 = manifest.scheme == "iob1" if manifest.scheme else self._opens_names_with_inside()
        self._outer = TagSet(tags, iob1=iob1)
        self._inner = TagSet(manifest.inner_tags) if manifest.inner_tags else None

    def tag(self, documents: Sequence[Sequence[Sentence]]) -> list[list[list[Span]]]:
        units = [[self._units(sentence) for sentence in document] for document in documents]
        lengths = [len(sentence) for document in units for sentence in document]
        logits = self._logits(units)
        spans = self._outer.decode(logits[:, : len(self._outer)], lengths)
        if self._inner:
            inner = self._inner.decode(logits[:, len(self._outer) :], lengths)
            spans = [*map(_with_inner, spans, inner)]
        if self._needs_words:
            spans = [*map(_on_tokens, spans, (each for doc in documents for each in doc))]
        remaining = iter(spans)
        return [list(islice(remaining, len(document))) for document in documents]

    def raw_tags(self, sentences: Sequence[list[str]]) -> list[list[str]]:
        """Each token's likeliest tag, with no constraints, for one document's ready tokens."""
        best = iter(self._logits([sentences])[:, : len(self._tags)].argmax(-1).tolist())
        return [[self._tags[index] for index in islice(best, len(each))] for each in sentences]

    def _units(self, sentence: Sentence) -> list[str]:
        if not self._needs_words:
            return sentence.tokens
        return ["_".join(sentence.tokens[start:end]) for start, end in sentence.word_ranges()]

    def _logits(self, documents: Sequence[Sequence[list[str]]]) -> Floats:
        pieces = self._pieces.encode([unit for doc in documents for each in doc for unit in each])
        offsets = [0, *accumulate(map(len, pieces))]
        windows = []
        start = 0
        for document in documents:
            bounds = list(accumulate(map(len, document), initial=start))
            windows += plan_windows(offsets, bounds, context=self._context, window=self._window)
            start = bounds[-1]
        opening = len(self._pieces.opening)
        lengths = [offsets[end] - offsets[start] + 2 for start, end, _, _ in windows]
        logits = np.empty((len(pieces), self._width), np.float32)
        for batch in batch_by_length(lengths, self._encoder.piece_budget):
            sequences, reads, targets = [], [], []
            for start, end, keep_start, keep_end in map(windows.__getitem__, batch):
                sequences.append(self._pieces.frame(pieces[start:end]))
                shift = opening - offsets[start]
                reads.append([offset + shift for offset in offsets[keep_start:keep_end]])
                targets.extend(range(keep_start, keep_end))
            logits[targets] = self._halving_logits(sequences, reads)
        if not np.isfinite(logits).all():
            raise FloatingPointError("the model's scores are not finite; try --precision fp32")
        return logits

    def _halving_logits(self, sequences: list[list[int]], reads: list[list[int]]) -> Floats:
        """A batch that runs out of memory is halved, and so are the batches after it."""
        try:
            return self._encoder.logits(sequences, reads)
        except (MemoryError, RuntimeError) as error:
            about_memory = isinstance(error, MemoryError) or "memory" in str(error).lower()
            if len(sequences) == 1 or not about_memory:
                raise
        # Outside the handler, the traceback no longer holds the failed batch's tensors.
        half = len(sequences) // 2
        self._encoder.piece_budget = min(self._encoder.piece_budget, half * len(sequences[0]))
        parts = [(sequences[:half], reads[:half]), (sequences[half:], reads[half:])]
        return np.concatenate([self._halving_logits(*part) for part in parts])

    def _opens_names_with_inside(self) -> bool:
        """IOB1 and IOB2 checkpoints list the same tags; only their output tells them apart."""
        roles = []
        for sentence in split_sentences(_SCHEME_PROBE):
            tags = [parse_tag(tag) for tag in self.raw_tags([sentence.tokens])[0]]
            roles += [tags[span.start].role for span in spans_from_tags(tags)]
        return roles.count("I") > 2 * len(roles) / 3


def _with_inner(outer: list[Span], inner: list[Span]) -> list[Span]:
    """An inner name counts only when it is a proper part of an outer one."""
    if not inner:
        return outer
    holders = {token: span for span in outer for token in range(span.start, span.end)}
    return outer + [
        span
        for span in inner
        if (holder := holders.get(span.start)) and holder.contains(span) and holder[:2] != span[:2]
    ]


def _on_tokens(spans: list[Span], sentence: Sentence) -> list[Span]:
    words = sentence.word_ranges()
    return [span._replace(start=words[span.start][0], end=words[span.end - 1][1]) for span in spans]
