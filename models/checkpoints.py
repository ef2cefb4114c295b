"""Finds the folder that a model's name stands for."""

import hashlib
from functools import lru_cache
from pathlib import Path

from ..text.errors import UsageError

BUNDLED = "bundled"
BUNDLED_FOLDER = Path(__file__).parent / "bundled"
_MODEL_FILES = {".json", ".safetensors", ".bin", ".txt", ".model", ".codes", ".udpipe"}
_SMALL_FILES = ["*.json", "*.txt", "*.model", "*.codes"]


def find_checkpoint(name: str) -> Path:
    """The bundled model, a folder or gazetteer, or a Hugging Face repository, once downloaded."""
    if name == BUNDLED:
        return BUNDLED_FOLDER
    path = Path(name).expanduser()
    if path.is_dir() or is_table(path):
        return path.resolve()
    if path.exists() or name.startswith((".", "/", "~")) or name.count("/") > 1:
        raise UsageError(f"model {name}: no such folder")
    return _download(name)


def is_table(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() in (".csv", ".tsv", ".txt", ".parquet", ".pq")


def _download(name: str) -> Path:
    """The cached copy comes first, so that a nightly run needs no network and its model stays."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and _has_weights(Path(config).parent):
            return Path(config).parent
        # Weights come last, so a folder that has them is whole.
        for patterns in (_SMALL_FILES, ["model*.safetensors"], ["pytorch_model*.bin"]):
            folder = Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns="*/*"))
            if patterns is not _SMALL_FILES and _has_weights(folder):
                return folder
    except Exception as error:  # the hub's client raises many unrelated types
        raise UsageError(
            f"model {name}: no such folder, and not available from Hugging Face "
            f"({type(error).__name__})"
        ) from error
    raise UsageError(f"model {name}: the repository holds no PyTorch weights")


def _has_weights(folder: Path) -> bool:
    return any(folder.glob("model*.safetensors")) or any(folder.glob("pytorch_model*.bin"))


def model_digest(model: Path) -> str:
    """Stands for a model's folder or a gazetteer's file, wherever it lies."""
    files = [model]
    if model.is_dir():
        files = [path for path in sorted(model.iterdir()) if path.suffix in _MODEL_FILES]
    digest = hashlib.sha256()
    for path in filter(Path.is_file, files):
        stat = path.stat()
        name = "" if path == model else path.name
        digest.update(name.encode() + _file_digest(path, stat.st_size, stat.st_ctime_ns))
    return digest.hexdigest()[:32]


@lru_cache(maxsize=64)
def _file_digest(path: Path, _size: int, _changed: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
