"""`--watch`: lists the inputs, and notices the files that have stopped changing."""

import time
from collections.abc import Callable

from .inputs import Input


class FileWatch:
    def __init__(self, list_inputs: Callable[[], list[Input]], settle_seconds: float) -> None:
        self._list_inputs, self._settle_seconds = list_inputs, settle_seconds
        self._first_seen: dict[tuple[str, int, float], float] = {}
        self._handed: set[tuple[str, int, float]] = set()
        self.pause = 0.0
        """How long to wait before the next look."""

    def look(self) -> tuple[list[Input], bool]:
        """The inputs' settled files, and whether one of them has newly settled."""
        started = time.monotonic()
        inputs = self._list_inputs()
        now = time.monotonic()
        # By our own clock: a copy may carry an old modification time while it still grows.
        self._first_seen = {
            file[:3]: self._first_seen.get(file[:3], now) for each in inputs for file in each.files
        }
        ages = self._first_seen.items()
        settled = {state for state, since in ages if started - since >= self._settle_seconds}
        has_news, self._handed = bool(settled - self._handed), settled
        # A large archive is listed less often, so that waiting takes 2% of a core at most.
        self.pause = max(min(self._settle_seconds, 1.0), 0.05, 50 * (now - started))
        kept = ([file for file in each.files if file[:3] in settled] for each in inputs)
        return [each._replace(files=own) for each, own in zip(inputs, kept, strict=True)], has_news
