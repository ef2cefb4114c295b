"""Chooses a file's reader by its name, and looks inside compressed files and archives."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import PurePosixPath
from typing import IO, Any, NamedTuple

from ...text.errors import describe
from .delimited import read_delimited
from .json_stream import read_json
from .jsonl import can_cut as can_cut
from .jsonl import read_jsonl
from .parquet import read_parquet
from .plain import read_plain
from .raw import DamagedFile, ReadOptions, Record, peek
from .web import read_html, read_mhtml, read_warc
from .workbook import read_workbook
from .xml_news import read_xml

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

WEB_FORMATS = ("html", "mhtml", "warc")
_READERS: dict[str, Callable[[IO[bytes], ReadOptions], Iterator[Record]]] = {
    "jsonl": read_jsonl,
    "json": read_json,
    "txt": read_plain,
    "csv": read_delimited,
    "tsv": read_delimited,
    "parquet": read_parquet,
    "xlsx": read_workbook,
    "xml": read_xml,
    "html": read_html,
    "mhtml": read_mhtml,
    "warc": read_warc,
}
_ARCHIVES = ("tar", "zip")
FORMATS = (*_READERS, *_ARCHIVES)
_SPELLINGS = {
    "ndjson": "jsonl",
    "jl": "jsonl",
    "text": "txt",
    "tab": "tsv",
    "pq": "parquet",
    "xlsm": "xlsx",
    **dict.fromkeys(("rss", "atom", "rdf", "wxr", "nitf", "newsml"), "xml"),
    "htm": "html",
    "xhtml": "html",
    "mht": "mhtml",
    "wet": "warc",
    "tgz": "tar.gz",
    "tbz2": "tar.bz2",
    "gzip": "gz",
    "zstd": "zst",
}
_DICTIONARY_FRAME = bytes.fromhex("5d2a4d18")
_ZSTD_FRAME = bytes.fromhex("28b52ffd")
_LARGEST_DICTIONARY = 32 << 20


def _open_zstd(original: IO[bytes]) -> Any:
    """A `.warc.zst` may open with its dictionary, itself compressed or not."""
    opening, stream = peek(original, 8)
    dictionary = None
    if opening.startswith(_DICTIONARY_FRAME):
        stated = stream.read(8 + min(int.from_bytes(opening[4:], "little"), _LARGEST_DICTIONARY))[
            8:
        ]
        if stated.startswith(_ZSTD_FRAME):
            stated = zstd.ZstdDecompressor().decompress(stated, _LARGEST_DICTIONARY)
        dictionary = zstd.ZstdDict(stated)
    # `zstd --long=31`, as archives of crawls use it, needs a larger window than the default.
    options: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
    if dictionary is None and original.seekable():  # a tar archive in it is read by seeking
        original.seek(0)
        stream = original
    return zstd.open(stream, options=options, zstd_dict=dictionary)


_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    "gz": gzip.open,
    "bz2": bz2.open,
    "xz": lzma.open,
    "zst": _open_zstd,
}


class FileKind(NamedTuple):
    format: str | None
    compression: str | None


def kind_of(name: str, options: ReadOptions) -> FileKind:
    suffixes = name.rpartition("/")[2].lower().split(".")[1:]
    suffixes = ".".join(_SPELLINGS.get(suffix, suffix) for suffix in suffixes).split(".")
    compression = suffixes.pop() if suffixes[-1] in _DECOMPRESSORS else None
    named = suffixes[-1] if suffixes and suffixes[-1] in FORMATS else None
    return FileKind(named if named in _ARCHIVES else options.format or named, compression)


def format_named(name: str) -> str | None:
    """`xml` for `rss`, and so on; None for what is no format."""
    spelt = _SPELLINGS.get(name, name)
    return spelt if spelt in FORMATS else None


def is_hidden(name: str) -> bool:
    """Files and folders that editors, spreadsheets and archivers leave beside the data."""
    return name.startswith((".", "~$", "__MACOSX"))


def decompressed(name: str, stream: IO[bytes]) -> IO[bytes]:
    """The file's bytes, without any compression that its name shows."""
    compression = kind_of(name, ReadOptions()).compression
    return _DECOMPRESSORS[compression](stream) if compression else stream


def read_file(name: str, stream: IO[bytes], options: ReadOptions) -> Iterator[Record]:
    """The records of a file. Any exception means that the rest of it cannot be read."""
    kind = kind_of(name, options)
    stream = decompressed(name, stream)
    if kind.format in _ARCHIVES:
        members = _tar_members(stream) if kind.format == "tar" else _zip_members(stream)
        return _read_members(members, options)
    return _READERS[kind.format or "txt"](stream, options)


_Member = tuple[str, Callable[[], IO[bytes] | None]]


def _tar_members(stream: IO[bytes]) -> Iterator[_Member]:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        while member := archive.next():
            if member.isfile():
                yield member.name, partial(archive.extractfile, member)
            archive.members.clear()  # type: ignore[attr-defined]  # or it grows with the archive
        # tarfile takes a cut or garbled header for the end; a whole archive ends in zeros.
        rest = stream.read(tarfile.BLOCKSIZE)
        if not rest or any(rest):
            raise DamagedFile("the tar archive is cut short or garbled")
        while stream.read(1 << 20):  # the checksum of a compressed file comes last
            pass


def _zip_members(stream: IO[bytes]) -> Iterator[_Member]:
    with zipfile.ZipFile(stream) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                yield member.filename, partial(archive.open, member)


def _read_members(members: Iterator[_Member], options: ReadOptions) -> Iterator[Record]:
    """Records are numbered through the whole archive, and each names the member it came from."""
    positions = count(1)
    damage = None
    for name, open_member in members:
        kind = kind_of(name, options)
        if kind.format is None or any(map(is_hidden, PurePosixPath(name).parts)):
            continue
        if kind.format in _ARCHIVES:
            yield Record(next(positions), error=f"{name}: unpack archives inside archives first")
            continue
        try:
            with closing(open_member() or io.BytesIO()) as stream:
                for position, fields, error, excerpt in read_file(name, stream, options):
                    yield Record(
                        next(positions),
                        None if fields is None else {**fields, "archive_member": name},
                        error and f"{name}:{position}: {error}",
                        excerpt,
                    )
        except Exception as error:  # the members after this one may still be whole
            damage = damage or f"{name}: {describe(error)}"
    if damage:
        raise DamagedFile(damage)
