"""Finds the local folder that a model's name stands for."""

import hashlib
from functools import lru_cache
from pathlib import Path

from ..store.storage import Storage, is_remote
from ..store.storage.copies import local_copy, local_folder_copy
from ..text.errors import UsageError
from .hub import hub_snapshot
from .info import INFO_FILE, read_model_info

BUNDLED = "bundled"
BUNDLED_FOLDER = Path(__file__).parent / "bundled"
BUNDLED_FOLDERS = {
    name: BUNDLED_FOLDER.with_name(name) for name in (BUNDLED, "fast", "large", "open")
}
DEFAULT_STORAGE = Storage()
_MODEL_FILES = {".json", ".safetensors", ".bin", ".txt", ".model", ".codes", ".udpipe"}
_TABLE_FILES = {".csv", ".tsv", ".txt", ".parquet", ".pq"}


def find_checkpoint(name: str, storage: Storage = DEFAULT_STORAGE) -> Path:
    """A bundled model, a local folder or gazetteer, or the local copy of a remote one."""
    if is_bundled(name):
        return BUNDLED_FOLDERS[name]
    if is_remote(name):
        return _copy(name.rstrip("/"), storage)
    if is_on_hub(name):
        return hub_snapshot(name)
    path = Path(name).expanduser()
    if not path.is_dir() and not is_table(path):
        raise UsageError(f"model {name}: no such folder")
    return path.resolve()


def base_of(folder: Path) -> Path:
    """The folder that holds a model's tokenizer and most of its weights: its own, if no adapter."""
    info = read_model_info(folder)
    if info.base is None:
        return folder
    try:
        base = find_checkpoint(info.base)
    except UsageError as error:
        raise UsageError(f"it is an adapter, and needs its base {error}") from error
    if info.base_digest not in (None, model_digest(base)):
        raise UsageError(f"it is an adapter, and its base {info.base} has changed since training")
    return base


def weight_bytes(name: str, storage: Storage) -> int:
    folder = find_checkpoint(name, storage)
    files = base_of(folder).iterdir() if folder.is_dir() else [folder]
    return sum(each.stat().st_size for each in files if each.is_file())


def pinned(name: str) -> tuple[str, str | None]:
    """A name that finds this checkpoint from anywhere, and its hash unless a commit pins it."""
    folder = find_checkpoint(name)
    if is_remote(name) or is_bundled(name):
        return name, model_digest(folder)
    if is_on_hub(name):
        return f"{name.partition('@')[0]}@{folder.name}", None
    return str(folder), model_digest(folder)


def is_bundled(name: str) -> bool:
    """A model of the user's own with one of our names wins, so that its commands keep working."""
    is_users = any(Path(name, each).is_file() for each in ("config.json", INFO_FILE))
    return name == BUNDLED or (name in BUNDLED_FOLDERS and not is_users)


def is_on_hub(name: str) -> bool:
    """Whether the name has the form of a Hugging Face repository, and is nothing else."""
    looks_like_path = name.startswith((".", "/", "~")) or name.partition("@")[0].count("/") > 1
    return not (name in BUNDLED_FOLDERS or looks_like_path or Path(name).exists())


def is_table(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() in _TABLE_FILES


def _copy(url: str, storage: Storage) -> Path:
    try:
        if Path(url).suffix.lower() in _TABLE_FILES:
            return local_copy(storage, url)
        return local_folder_copy(storage, url, lambda name: Path(name).suffix in _MODEL_FILES)
    except FileNotFoundError:
        raise UsageError(f"model {url}: no model files are there") from None


def model_digest(model: Path) -> str:
    """A hash of a model's folder or a gazetteer's file, which does not depend on its path."""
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
    """The size and time are arguments so that a changed file misses the cache."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
