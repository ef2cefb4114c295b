"""Ctrl-C and SIGTERM. Beam and DuckDB turn one that comes while they work into their own error."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_heard = threading.Event()


def _interrupt(*_: object) -> None:
    _heard.set()
    raise KeyboardInterrupt


@contextmanager
def interruptible() -> Iterator[None]:
    """Both signals raise `KeyboardInterrupt`, unless the shell has Ctrl-C ignored."""
    previous = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
    signal.signal(signal.SIGTERM, _interrupt)
    if previous[signal.SIGINT] is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    try:
        with plain_interrupts():
            yield
    finally:
        _heard.clear()
        for each, handler in previous.items():
            signal.signal(each, handler)


def is_interrupt(error: BaseException | None) -> bool:
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None or _heard.is_set()


@contextmanager
def plain_interrupts() -> Iterator[None]:
    """Turns a library's error back into the interrupt that caused it."""
    try:
        yield
    except Exception as error:
        if is_interrupt(error):
            raise KeyboardInterrupt from None
        raise
