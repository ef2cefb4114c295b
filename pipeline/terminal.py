"""What reaches the terminal. A record's escape codes are shown there, and never obeyed."""

import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TextIO, cast

from ..text.errors import DEBUG_VARIABLE

# Controls, and the marks that turn the direction of writing. JSON reads this spelling too.
_CODES = [
    *range(9),
    *range(11, 32),
    *range(127, 160),
    *range(0x202A, 0x202F),
    *range(0x2066, 0x206A),
]
_SPELT_OUT = {code: f"\\u{code:04x}" for code in _CODES}


def printable(text: str) -> str:
    return text.translate(_SPELT_OUT)


class PrintableLogs(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


class _PrintableOutput(io.TextIOBase):
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(printable(text))
        return len(text)

    def flush(self) -> None:
        self._stream.flush()

    def close(self) -> None:
        """The stream belongs to the caller."""


@contextmanager
def printable_output() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):  # cron's locale, or a Windows pipe, is not UTF-8
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    with redirect_stdout(cast(TextIO, _PrintableOutput(sys.stdout))):
        yield


def configure_logging() -> None:
    """Logs go to standard error: ours from INFO up, and our libraries' only when debugging."""
    debugging = bool(os.environ.get(DEBUG_VARIABLE))
    handler = logging.StreamHandler()
    handler.setFormatter(PrintableLogs("%(message)s"))
    # Beam logs a traceback for each error that it then raises, and we report that in one line.
    logging.basicConfig(level=logging.INFO if debugging else logging.CRITICAL, handlers=[handler])
    logging.getLogger("nerbeam").setLevel(logging.INFO)
    if not debugging:
        os.environ.setdefault("HF_HUB_VERBOSITY", "error")
