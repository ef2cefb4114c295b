"""Vietnamese word segmentation by underthesea."""

import threading
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

from .normalize import tones_early
from .records import Sentence

_CHUNK_TOKENS = 600
_OVERLAP_TOKENS = 20
_MAX_TOKEN_CHARS = 40
_LOCK = threading.Lock()


def segment_words(sentence: Sentence) -> Sentence:
    """The sentence with its tokens grouped into words."""
    # The CRF learnt the spelling `Hòa`, and only groups tokens, so respelling harms no offset.
    tokens = tones_early(" ".join(token[:_MAX_TOKEN_CHARS] for token in sentence.tokens)).split(" ")
    tags: list[str] = []
    # In chunks, because the CRF's features take 2 KB of memory for each character.
    for start in range(0, len(tokens), _CHUNK_TOKENS):
        lead = min(start, _OVERLAP_TOKENS)
        chunk = tokens[start - lead : start + _CHUNK_TOKENS + _OVERLAP_TOKENS]
        with _LOCK:
            tags += _crf().predict([[token] for token in chunk])[lead : lead + _CHUNK_TOKENS]
    heads = [
        index
        for index, tag in enumerate(tags)
        if tag != "I-W" or index == 0 or not _can_join(tokens[index - 1], tokens[index])
    ]
    return replace(sentence, word_heads=heads)


def _can_join(before: str, after: str) -> bool:
    """No word holds punctuation, so none can hide the border in `Hà Nội-Hải Phòng`."""
    return before[0].isalnum() and after[0].isalnum()


@cache
def _crf() -> Any:
    """The model behind `word_tokenize`, whose own token pattern can take exponential time."""
    module = import_module("underthesea.pipeline.word_tokenize")
    module.word_tokenize("xin chào")  # loads the model
    return module.word_tokenize_model
