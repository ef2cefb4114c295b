"""Finds the files that the inputs stand for."""

import glob
import logging
import os
import re
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import NamedTuple

from ...formats.articles.files import FORMATS, WEB_FORMATS, is_hidden, kind_of
from ...formats.articles.raw import ReadOptions
from ...store.manifest import COMMITS
from ...store.storage import FileInfo, Storage, absolute, is_remote, local_info
from ...text.errors import UsageError
from ...text.records import Document, Reject
from ...transforms.reading import Unsteady, read_slice
from ...transforms.shards import Slice

_log = logging.getLogger(__name__)

_WILDCARD = re.compile(r"[*?\[]")


class Input(NamedTuple):
    folder: str
    """The folder that was named, or that holds what was named."""
    files: list[FileInfo]
    skipped: list[str]
    """Files whose extension names no format."""
    pattern: str = ""
    """Matches the paths that it would stand for, if they were there."""


def list_inputs(
    names: Sequence[str],
    storage: Storage,
    options: ReadOptions,
    *,
    output: str = "",
    may_be_empty: bool = False,
) -> list[Input]:
    inputs = []
    for name in names:
        path = absolute(name)
        if output and f"{path}/".startswith(f"{output}/") and not os.path.isfile(path):
            raise UsageError(f"{name} is within --output; keep articles and tables apart")
        folder, found = (_list_remote if is_remote(path) else _list_local)(path, storage)
        if not found and not os.path.isdir(path) and not (may_be_empty and _may_fill(path)):
            raise UsageError(f"{name}: no such file or folder, and nothing matches it")
        files, skipped, formats = [], [], set()
        for file in sorted(found):
            below = file.path[len(folder) :].split("/")
            if file.path != path and (
                any(map(is_hidden, below)) or (output and file.path.startswith(f"{output}/"))
            ):
                continue
            if kind := kind_of(file.path, options).format:
                files.append(file)
                formats.add(kind)
            else:
                skipped.append(file.path)
        if skipped and not files and not may_be_empty:
            raise UsageError(
                f"{skipped[0]}: its extension is none of {', '.join(FORMATS)}; give --format"
            )
        if formats.intersection(WEB_FORMATS) and not all(map(find_spec, ("trafilatura", "warcio"))):
            raise UsageError(f"{name} holds web pages; install nerbeam's `web` extra to read them")
        inputs.append(Input(folder, files, skipped, f"{path}/*" if path == folder else path))
    return inputs


def read_inputs(names: Sequence[str], options: ReadOptions) -> Iterator[Document]:
    """The good documents, for uses that keep no table of rejects."""
    storage = Storage()
    for file in (file for each in list_inputs(names, storage, options) for file in each.files):
        for outcome, _ in read_slice(Slice(file.path, file.path, file.size), storage, options):
            if isinstance(outcome, Unsteady):
                _log.warning("%s: skipped: the file has gone", file.path)
            elif isinstance(result := outcome.result, Reject):
                _log.warning("%s:%s: skipped: %s", file.path, result.position or 0, result.reason)
            else:
                yield result


def _may_fill(path: str) -> bool:
    return is_remote(path) or bool(_WILDCARD.search(path))


def _fixed_folder(pattern: str) -> str:
    return _WILDCARD.split(pattern)[0].rpartition("/")[0]


def _list_local(path: str, storage: Storage) -> tuple[str, list[FileInfo]]:
    def enter(folder: str) -> bool:
        is_output = os.path.isdir(os.path.join(folder, COMMITS))
        return not is_hidden(os.path.basename(folder)) and not is_output

    if os.path.isdir(path):
        return path.rstrip("/"), storage.files(path, enter)
    if os.path.isfile(path):
        return path.rpartition("/")[0], [local_info(path)]
    if os.path.exists(path):
        raise UsageError(f"{path} is neither a file nor a folder; save the stream to a file first")
    found: dict[str, FileInfo] = {}
    for match in glob.iglob(path, recursive=True):
        if os.path.isdir(match) and enter(match):
            found |= {file.path: file for file in storage.files(match.rstrip("/"), enter)}
        elif os.path.isfile(match):
            found[match] = local_info(match)
    return _fixed_folder(path), list(found.values())


def _list_remote(path: str, storage: Storage) -> tuple[str, list[FileInfo]]:
    if _WILDCARD.search(path):
        # Beam's `**/` needs at least one folder, where a shell's also takes none.
        patterns = {path, path.replace("/**/", "/")}
        return _fixed_folder(path), list(
            {file for each in patterns for file in storage.match(each)}
        )
    if files := storage.files(path):
        return path, files
    return path.rpartition("/")[0], storage.match(path)
