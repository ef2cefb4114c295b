"""Each language's word lists, as data. `phrases`, `names` and `topics` say what they hold.

In a list, entries are in lower case and stand between spaces. `+` is the space within an entry.
Either placing of a Vietnamese tone (`hòa`, `hoà`) is matched.
"""

import hashlib
import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ...text.normalize import tones_early, tones_late

LANGUAGES = ("en", "vi")
_FOLDER = Path(__file__).parent


def data_file(lang: str, name: str) -> Path:
    return _FOLDER / lang / name


@cache
def read_lists(lang: str, file: str) -> dict[str, Any]:
    return tomllib.loads(data_file(lang, f"{file}.toml").read_text(encoding="utf-8"))


def entries(listed: str) -> Iterator[str]:
    for entry in listed.split():
        phrase = entry.replace("+", " ")
        yield from dict.fromkeys([tones_early(phrase), tones_late(phrase)])


def classes(file: str, section: str, langs: Iterable[str] = LANGUAGES) -> dict[str, str]:
    """For each entry of a section, the name of its list."""
    return {
        entry: name
        for lang in langs
        for name, listed in read_lists(lang, file).get(section, {}).items()
        for entry in entries(listed)
    }


def words(file: str, section: str, *names: str, langs: Iterable[str] = LANGUAGES) -> list[str]:
    """The entries of a section's lists of these names, or of all its lists."""
    return [
        entry
        for lang in langs
        for name, listed in read_lists(lang, file).get(section, {}).items()
        if name in names or not names
        for entry in entries(listed)
    ]


def any_of(phrases: Iterable[str]) -> str:
    """A regex for any of the phrases, which tries the longest first."""
    ordered = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    return f"(?:{'|'.join(map(re.escape, ordered)) or '(?!)'})"


@cache
def digest() -> str:
    """Changes with any file, so that an edit cannot leave an archive under two sets of rules."""
    files = sorted(_FOLDER.glob("*/*.*"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]
