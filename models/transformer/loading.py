"""Checks a transformer checkpoint without loading it, and builds its tagger."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...text.errors import UsageError, describe
from ...text.tags import OUTSIDE, parse_tag
from ..checkpoints import base_of
from ..hub import has_vocabulary
from ..info import ModelInfo, read_model_info
from ..tagger import Runtime
from .pieces import PHOBERT, PieceEncoder

if TYPE_CHECKING:
    from .tagger import TransformerTagger

# These models read characters or bytes, and so have no vocabulary file.
_NEED_NO_VOCABULARY = ("Canine", "ByT5")
_LEAST_PIECES = 26
_NO_VOCABULARY = (
    "its tokenizer's files (such as tokenizer.json, vocab.txt or a SentencePiece .model) are "
    "missing; save the tokenizer that it was trained with into the same folder"
)


def check(folder: Path) -> bool:
    """Refuse what cannot tag names, and say whether the model needs words."""
    config = read_config(folder)
    if not config:
        raise UsageError("the folder has no config.json, so it holds no model")
    tags = tags_of(folder)
    if not tags or all(re.fullmatch(r"LABEL_\d+", tag) for tag in tags):
        raise UsageError(
            "its labels are LABEL_0, LABEL_1, ..., which name no tags; if it was trained for "
            "names, put the tags (O, B-PER, ...) in id2label in its config.json"
        )
    if OUTSIDE not in map(parse_tag, tags):
        raise UsageError(f"its labels ({', '.join(tags[:5])}) lack O, so it does not tag names")
    if not any(folder.glob("*.safetensors")) and not any(folder.glob("*.bin")):
        raise UsageError("the folder holds no weights")
    base = base_of(folder)
    if not has_vocabulary(base) and not _tokenizer_class(base).startswith(_NEED_NO_VOCABULARY):
        raise UsageError(_NO_VOCABULARY)
    return reads_words(folder)


def reads_words(folder: Path) -> bool:
    """Whether the checkpoint learnt from words whose syllables are joined by `_`."""
    return model_info(folder).unit == "word"


def load_tokenizer(folder: Path) -> Any:
    """The checkpoint's tokenizer, or a UsageError that says what is wrong with its files."""
    from transformers import AutoTokenizer

    folder = base_of(folder)
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder)
    except Exception as error:  # transformers and its tokenizers raise many unrelated types
        cause = describe(error) if has_vocabulary(folder) else _NO_VOCABULARY
        # transformers takes a SentencePiece file that it cannot read for one of tiktoken's.
        if "tiktoken" in cause and (damaged := next(folder.glob("*.model"), None)):
            cause = f"{damaged.name} is not a valid SentencePiece model; copy it again"
        raise UsageError(f"model {folder}: {cause}") from error
    # Without its files, transformers quietly makes a tokenizer to which every word is unknown.
    if tokenizer.vocab_size < _LEAST_PIECES:
        raise UsageError(f"model {folder}: {_NO_VOCABULARY}")
    return tokenizer


def load(folder: Path, runtime: Runtime) -> "TransformerTagger":
    from .encoders import make_encoder
    from .probe import Probe
    from .tagger import TransformerTagger

    config = read_config(folder)
    info = model_info(folder)
    is_ours = info.languages and not _tokenizer_class(folder).startswith(PHOBERT)
    if is_ours and (folder / "tokenizer.json").exists():
        pieces = PieceEncoder.from_file(
            folder / "tokenizer.json", marks_capitals=info.marks_capitals
        )
    else:
        pieces = PieceEncoder.of(load_tokenizer(folder), marks_capitals=info.marks_capitals)
    encoder = make_encoder(folder, config, runtime, Probe.of(pieces, info.window_pieces))
    return TransformerTagger(encoder, pieces, tags_of(folder), info)


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8-sig"))) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise UsageError(f"{path.name} is not valid JSON: {error}") from error


def read_config(folder: Path) -> dict[str, Any]:
    return _read_json(folder / "config.json")


def tags_of(folder: Path) -> list[str]:
    labels = read_config(folder).get("id2label") or {}
    return [str(labels[index]) for index in sorted(labels, key=int)]


def model_info(folder: Path) -> ModelInfo:
    """What `nerbeam.json` says, completed from the checkpoint's own files."""
    info, config = read_model_info(folder), read_config(folder)
    tokenizer = _read_json(folder / "tokenizer_config.json")
    # RoBERTa's positions start at 2, so PhoBERT takes 256 pieces although its config says 258.
    limits = [config.get("max_position_embeddings", 512) - 2, tokenizer.get("model_max_length")]
    return replace(
        info,
        unit=info.unit or _unit(_tokenizer_class(folder), tags_of(folder)),
        window_pieces=int(min(info.window_pieces, *filter(None, limits))),
    )


def _tokenizer_class(folder: Path) -> str:
    files = (_read_json(folder / name) for name in ("tokenizer_config.json", "config.json"))
    return str(next(filter(None, (each.get("tokenizer_class") for each in files)), ""))


def _unit(tokenizer_class: str, tags: list[str]) -> str:
    """Guess how the checkpoint's corpus was tokenised, since it works best on the same tokens."""
    if tokenizer_class.startswith(PHOBERT):
        return "word"
    from_ontonotes = any(tag.endswith("GPE") for tag in tags)  # which splits at hyphens
    return "token" if from_ontonotes else "compound"
