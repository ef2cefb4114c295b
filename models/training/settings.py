"""What each architecture lets a user choose. The fields are `nerbeam train`'s flags."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class TransformerSettings:
    base: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    epochs: int = 3
    learning_rate: float = 1.5e-4
    batch_pieces: int = 1024
    context_pieces: int = 128
    relabel_below: float = 0.0
    augment: bool = False
    vocabulary_size: int | None = None
    vocabulary_from: str | None = None
    int8: bool = False
    seed: int = 0
    adapter: bool = False
    teacher: Sequence[str] = ()
    only_gold_labels: bool = False
    capitals: bool = False
    layers: int | None = None
    width: int | None = None
    exits: bool | None = None
    """None for exits if there is unlabelled text, or if the base has them."""
    exit_doubt: float | None = None
    exit_name_doubt: float | None = None
    exit_neighbours: int | None = None


ADAPTER_DEFAULTS = {"base": "large", "learning_rate": 6e-4, "batch_pieces": 640, "epochs": 2}


@dataclass(frozen=True, kw_only=True)
class HmmSettings:
    words: bool = False


@dataclass(frozen=True, kw_only=True)
class CrfSettings:
    epochs: int = 80
    l2: float = 0.3


@dataclass(frozen=True, kw_only=True)
class LifelongSettings(CrfSettings):
    treebank: Path | None = None
    """CoNLL-U to train the parser on, or a model folder whose parser is reused."""


@dataclass(frozen=True, kw_only=True)
class BilstmSettings:
    epochs: int = 8
    learning_rate: float = 0.01
    batch_sentences: int = 32
    width: int = 128
    dropout: float = 0.5
    bigrams: bool = False
    embeddings: str | None = None
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class FtcnSettings(BilstmSettings):
    layers: int = 1
    no_bilstm: bool = False
    feed_forward: bool = False
    join: str = "sum"


SETTINGS: dict[str, type] = {
    "transformer": TransformerSettings,
    "hmm": HmmSettings,
    "crf": CrfSettings,
    "lifelong-crf": LifelongSettings,
    "bilstm-crf": BilstmSettings,
    "ftcn": FtcnSettings,
}
