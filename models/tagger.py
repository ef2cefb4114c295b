"""The one interface that every tagger has, and the safe way to call it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from ..text.errors import NerbeamError, describe
from ..text.records import Sentence, Span
from ..text.sentences import split_sentences


class Tagger(Protocol):
    def tag(self, documents: Sequence[Sequence[Sentence]]) -> list[list[list[Span]]]:
        """For each sentence of each document, its names as ranges of tokens, which may nest."""


@dataclass(frozen=True, kw_only=True)
class Runtime:
    """How a model runs."""

    device: str = "auto"
    precision: str = "auto"
    threads: int | None = None
    worker: int = 0
    """Local workers take the GPUs in turn."""


def with_words(segmenter: Tagger, sentences: Sequence[Sentence]) -> list[Sentence]:
    """A segmenter is a tagger whose spans are words."""
    return [
        replace(sentence, word_heads=[span.start for span in spans])
        for sentence, spans in zip(sentences, segmenter.tag([sentences])[0], strict=True)
    ]


def tag_or_blame(
    tagger: Tagger, documents: Sequence[Sequence[Sentence]]
) -> list[list[list[Span]] | str]:
    """Each document's spans, or its error: a failing batch is halved until the culprit is alone."""
    try:
        return list(tagger.tag(documents))
    except Exception as error:
        cause = describe(error)
    if len(documents) > 1:
        half = len(documents) // 2
        return tag_or_blame(tagger, documents[:half]) + tag_or_blame(tagger, documents[half:])
    try:
        tagger.tag([split_sentences("It is raining.")])
    except Exception as error:
        # A lost GPU would otherwise turn the whole archive into rejects.
        raise NerbeamError(f"the model fails on any text: {describe(error)}") from error
    return [cause]
