"""From a dump to a finished file, which appears whole or not at all."""

import logging
import multiprocessing
import shutil
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import ExitStack, closing, nullcontext
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout
from isal import igzip, isal_zlib
from tqdm import tqdm

from ....formats.articles.files import decompressed
from ....text.errors import UsageError, describe
from ....text.processes import follow_parent
from ..writing import SUFFIXES, write_items
from .items import items_of
from .scratch import Scratch
from .sifting import Sifted, sift

BLOCK_BYTES = 4 << 20
# An entity has a few megabytes at most.
_LONGEST_LINE = 1 << 26
_TRIES = 100

_log = logging.getLogger(__name__)


class _OtherDump(UsageError):
    """The work that was kept is of no use."""


def convert_dump(
    dump: str, output: Path, min_sitelinks: int = 0, workers: int = 1
) -> tuple[int, int]:
    """Return the numbers of items written and read. `dump` is a path, or `-`."""
    if output.suffix.lower() not in SUFFIXES or output.is_dir():
        raise UsageError(f"{output}: name a file that ends in {', '.join(SUFFIXES)}")
    if dump != "-" and (not Path(dump).exists() or Path(dump).is_dir()):
        raise UsageError(f"{dump}: no such file")
    # Beside the output, because the system's temporary folder may be small, or in memory.
    folder = output.with_name(f".{output.name}.unfinished")
    folder.mkdir(parents=True, exist_ok=True)
    work = repr((BLOCK_BYTES, min_sitelinks))
    try:
        with FileLock(folder / "lock", timeout=0), closing(Scratch(folder / "rows", work)) as rows:
            _read(dump, rows, min_sitelinks, workers)
            written = write_items(items_of(rows), folder / output.name)
            if written:
                (folder / output.name).replace(output)
    except Timeout:
        raise UsageError(f"another nerbeam is writing {output}; let it end") from None
    except _OtherDump:
        shutil.rmtree(folder)
        if not Path(dump).is_file():
            raise
        return convert_dump(dump, output, min_sitelinks, workers)
    except UsageError:
        if not rows.tally.entities:
            shutil.rmtree(folder)
        raise
    shutil.rmtree(folder)
    tally = rows.tally
    if not written:
        raise UsageError(
            f"{dump}: none of its {tally.entities:,} items is a person, place or organisation "
            "with an English or Vietnamese name and enough sitelinks"
        )
    if tally.unreadable:
        _log.warning(
            "warning: %s: could not read %d of its lines; the first is line %s",
            *(dump, tally.unreadable, tally.first_unreadable),
        )
    if tally.is_unfinished:
        _log.warning("warning: %s has no closing bracket, so it may have been cut short", dump)
    return written, tally.entities


def _read(dump: str, rows: Scratch, min_sitelinks: int, workers: int) -> None:
    blocks = _blocks(dump)
    if rows.blocks:
        _log.info("going on after the %s items that were read before", f"{rows.tally.entities:,}")
        if [own for _, own in deque(islice(blocks, rows.blocks), maxlen=1)] != [rows.checksum]:
            raise _OtherDump(f"{dump} is not the dump that was begun; run the command again")
    try:
        for sifted, checksum in _sifted(blocks, min_sitelinks, workers):
            rows.add(sifted, checksum)
            if rows.tally.unreadable >= _TRIES and not rows.tally.entities:
                break
    except UsageError:
        rows.commit()  # a download that was cut short can be finished
        raise
    if not rows.tally.entities:
        raise UsageError(
            f"{dump}: no line holds a Wikidata item; give the JSON dump, one entity a line"
        )
    rows.commit()


def _blocks(dump: str) -> Iterator[tuple[bytes, int]]:
    """Whole lines, each with the checksum of all so far."""
    size = Path(dump).stat().st_size if Path(dump).is_file() else None
    checksum = done = 0
    try:
        with (
            nullcontext(sys.stdin.buffer) if dump == "-" else Path(dump).open("rb") as file,
            tqdm(total=size, desc="reading", unit="B", unit_scale=True, delay=2) as bar,
        ):
            # ISA-L is three times as fast as zlib, and a dump that is cut short is no use anyway.
            stream = igzip.open(file) if dump.endswith(".gz") else decompressed(dump, file)
            while block := stream.read(BLOCK_BYTES) + stream.readline(_LONGEST_LINE):
                checksum, done = isal_zlib.crc32(block, checksum), done + len(block)
                bar.update((file.tell() if size else done) - bar.n)
                yield block, checksum
    except Exception as error:  # each decompressor has its own types
        raise UsageError(f"{dump}: {describe(error)}") from error


def _sifted(
    blocks: Iterator[tuple[bytes, int]], min_sitelinks: int, workers: int
) -> Iterator[tuple[Sifted, int]]:
    """In order. The first blocks are sifted here, so that a small dump starts no process."""
    for block, checksum in islice(blocks, 2 if workers > 1 else None):
        yield sift(block, min_sitelinks), checksum
    pending: deque[tuple[Future[Sifted], int]] = deque()
    with ExitStack() as stack:
        context = multiprocessing.get_context("spawn")
        pool = ProcessPoolExecutor(workers, context, initializer=follow_parent)
        stack.callback(pool.shutdown, cancel_futures=True)
        for block, checksum in blocks:
            pending.append((pool.submit(sift, block, min_sitelinks), checksum))
            while pending and (pending[0][0].done() or len(pending) > 2 * workers):
                yield pending[0][0].result(), pending.popleft()[1]
        yield from ((future.result(), checksum) for future, checksum in pending)
