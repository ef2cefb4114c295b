"""Names each file relative to a recorded root, so that a moved archive keeps its keys."""

import logging
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from fnmatch import fnmatchcase

from ...formats.articles.fields import storable
from ...store.sources import SourceState
from ...store.storage import FileInfo, Storage, absolute, is_remote
from ...text.errors import UsageError
from .inputs import Input

_log = logging.getLogger(__name__)

_MOVE_SAMPLE = 25

Roots = dict[str, str]


def with_input_root(roots: Mapping[str, str], input_root: str | None) -> Roots:
    """`--input-root` takes the place of the recorded roots within it."""
    if not input_root:
        return dict(roots)
    root = absolute(input_root)
    outside = {old: prefix for old, prefix in roots.items() if not f"{old}/".startswith(f"{root}/")}
    return outside | {root: ""}


def roots_in_use(roots: Roots, inputs: Sequence[Input]) -> Roots:
    """Without the earlier places of an archive that was copied, where its old files may remain."""
    holding = {
        root: prefix
        for root, prefix in roots.items()
        if any(f"{each.folder}/".startswith(f"{root}/") for each in inputs)
    }
    return holding | {root: own for root, own in roots.items() if own not in holding.values()}


def file_exists(name: str, roots: Roots, storage: Storage) -> bool:
    return any(
        name.startswith(prefix) and storage.info(f"{root}/{name.removeprefix(prefix)}")
        for root, prefix in roots.items()
    )


def is_among(name: str, inputs: Sequence[Input], roots: Roots) -> bool:
    """Whether one of the inputs would stand for a file of this name."""
    paths = (
        f"{root}/{name.removeprefix(own)}" for root, own in roots.items() if name.startswith(own)
    )
    return any(
        path == each.pattern or fnmatchcase(path, each.pattern.replace("/**/", "/*"))
        for path in paths
        for each in inputs
    )


def name_files(
    inputs: Sequence[Input],
    roots: Mapping[str, str],
    known: Mapping[str, SourceState],
    digest_of: Callable[[FileInfo], str],
) -> tuple[dict[str, FileInfo], Roots]:
    """The files by name, and `roots` with any new input folder added."""
    roots = dict(roots)
    if not roots and inputs:
        roots[_common_folder([each.folder for each in inputs])] = ""
    sources: dict[str, FileInfo] = {}
    for each in sorted(inputs, key=lambda each: _prefix(each.folder, roots) is None):
        if _prefix(each.folder, roots) is None and each.files:
            prefix = _moved_from(each, roots, known, sources, digest_of)
            if prefix is None:
                prefix = _prefix_beside(each.folder, roots)
                if any(_below(file, each.folder) in known for file in each.files):
                    _log.warning(
                        "%s is taken for a new archive; if it is one that moved, give --input-root",
                        each.folder,
                    )
            roots[each.folder] = prefix
        prefixes: dict[str, str] = {}
        for file in each.files:
            folder, _, name = file.path.rpartition("/")
            if folder not in prefixes:
                prefixes[folder] = _prefix(folder, roots) or ""
            source = storable(prefixes[folder] + name)
            if sources.setdefault(source, file).path != file.path:
                raise UsageError(
                    f"{sources[source].path} and {file.path} are two copies of the source "
                    f"{source}; give only one of them"
                )
    return sources, roots


def _below(file: FileInfo, folder: str) -> str:
    return file.path[len(folder) + 1 :]


def _prefix(folder: str, roots: Roots) -> str | None:
    """The prefix of sources in this folder, by the nearest recorded root above it."""
    above = [root for root in roots if f"{folder}/".startswith(f"{root}/")]
    if not above:
        return None
    root = max(above, key=len)
    return roots[root] + f"{folder}/"[len(root) + 1 :]


def _site(folder: str) -> str:
    return "/".join(folder.split("/")[:3]) if is_remote(folder) else ""


def _common_folder(folders: Sequence[str]) -> str:
    parts = [folder.split("/") for folder in folders if _site(folder) == _site(folders[0])]
    return "/".join(posixpath.commonprefix(parts))


def _prefix_beside(folder: str, roots: Roots) -> str:
    """A folder outside every root is named by the way to it from the first root, as `../day2/`."""
    first = [root for root, prefix in roots.items() if not prefix][-1]
    if _site(folder) != _site(first):
        return f"{folder}/"
    return posixpath.relpath(f"/{folder}", f"/{first}") + "/"


def _moved_from(
    moved: Input,
    roots: Roots,
    known: Mapping[str, SourceState],
    taken: Mapping[str, FileInfo],
    digest_of: Callable[[FileInfo], str],
) -> str | None:
    """The prefix under which most bytes of these files are known with the very same content.

    Names alone would not do: tomorrow's `news.jsonl` in another folder must not replace today's.
    """
    by_name = defaultdict(list)
    for source in known.keys() - taken.keys():
        by_name[source.rpartition("/")[2]].append(source)
    files = [file for file in moved.files if file.size and file.path.rpartition("/")[2] in by_name]
    votes: Counter[str] = Counter()
    for file in files[:: max(1, len(files) // _MOVE_SAMPLE)]:
        tail = _below(file, moved.folder)
        for source in by_name[tail.rpartition("/")[2]]:
            if f"/{source}".endswith(f"/{tail}"):
                same = known[source].size == file.size and known[source].digest == digest_of(file)
                votes[source.removesuffix(tail)] += file.size if same else -file.size
    best = max(sorted(votes), key=votes.__getitem__, default=None)
    if best is None or votes[best] <= 0:
        return None
    local_roots = {root: prefix for root, prefix in roots.items() if not is_remote(root)}
    for file in files:
        old = known.get(best + _below(file, moved.folder))
        if (
            old
            and file_exists(old.file_name, local_roots, Storage())
            and old.digest != digest_of(file)
        ):
            return None
    return best
