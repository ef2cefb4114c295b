"""`nerbeam.json`, the file in which a model folder says what it is."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

from ..text.errors import UsageError

FORMAT_VERSION = 3
INFO_FILE = "nerbeam.json"
WEIGHTS = "model.safetensors"
INT8_WEIGHTS = "model.int8.safetensors"
ADAPTER = "adapter.safetensors"
SEGMENTER = "hmm-words"
INNER_HEAD = "inner_head.safetensors"
EXITS = "exits.safetensors"


@dataclass(frozen=True, kw_only=True)
class ModelInfo:
    """A model's settings. The defaults suit a Hugging Face checkpoint, which has no such file."""

    format_version: int = FORMAT_VERSION
    arch: str = "transformer"
    base: str | None = None
    """For an adapter, the checkpoint that it changes: `NAME@COMMIT` on the hub, or a folder."""
    base_digest: str | None = None
    """For a base that no commit pins, the hash of its files."""
    languages: list[str] = field(default_factory=list)
    """The languages that the model covers; empty when it does not say."""
    unit: str | None = None
    """`token`, `compound` (`Young-hoon` is one) or `word` (joined by `_`); None to work it out."""
    scheme: str | None = None
    """`iob1` when `I-` opens a mention, `iob2` when not; None to find out by trying the model."""
    context_pieces: int = 0
    """Neighbouring sentences are read together, up to this many pieces."""
    window_pieces: int = 256
    inner_tags: list[str] = field(default_factory=list)
    """The tags of a second classifier, for names inside names."""
    relabel_below: float = 0.0
    """A mention scored below this takes the label that its article mostly gives the name."""
    marks_capitals: bool = False
    """Whether a token in capitals is read in its usual case, with a mark that says so."""
    exit_doubt: float = 0.005
    """A piece outside any name may leave at an exit once its doubt is below this."""
    exit_name_doubt: float = 0.0
    """The same for a piece in a name."""
    exit_neighbours: int = 3
    """A piece that cannot leave keeps this many on each side in the network."""
    calibration: dict[str, list[float]] = field(default_factory=dict)
    """For the `outer` and `inner` names, the slope and intercept that calibrate their scores."""


def read_model_info(folder: Path) -> ModelInfo:
    path = folder / INFO_FILE
    if not path.exists():
        return ModelInfo()
    try:
        stated = json.loads(path.read_text(encoding="utf-8-sig"))
        if stated.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
            raise UsageError(f"{folder} was written by a newer nerbeam; upgrade to use it")
    except (ValueError, AttributeError, TypeError) as error:
        raise UsageError(f"{path} is not a valid nerbeam.json: {error}") from error
    if unknown := set(stated) - {each.name for each in fields(ModelInfo)}:
        raise UsageError(f"{path} has unknown settings: {', '.join(sorted(unknown))}")
    return ModelInfo(**stated)


def write_model_info(folder: Path, info: ModelInfo) -> None:
    (folder / INFO_FILE).write_text(json.dumps(asdict(info), indent=2) + "\n", encoding="utf-8")
