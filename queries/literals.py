"""Values written into SQL, where a parameter is slower or is not allowed."""

from collections.abc import Iterable
from pathlib import Path


def numbers(values: Iterable[int]) -> str:
    """For `IN (...)`. DuckDB skips far more of a table for constants than for a parameter."""
    return ", ".join(f"{each:d}" for each in values) or "NULL"


def quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"
