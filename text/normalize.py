"""The normalised view that models see, and the way back to the user's offsets."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

_INVISIBLE = r"\p{Cf}\uFE00-\uFE0F\u034F"
_MARK = rf"[[\p{{M}}\u1160-\u11FF]--[{_INVISIBLE}]]"
_NEEDS_MAP = regex.compile(rf"[\p{{M}}\u1160-\u11FF{_INVISIBLE}]")
# Marks come 30 at a time because NFC takes quadratic time on a longer run.
_CLUSTER = regex.compile(
    rf"(?V1)[^\s\p{{M}}{_INVISIBLE}]?(?:[{_INVISIBLE}]*+{_MARK}){{1,30}}|[{_INVISIBLE}]+"
)
_INVISIBLES = regex.compile(rf"[{_INVISIBLE}]+")

# One character for one, so that offsets stay as they are.
_SUBSTITUTES = {
    **{chr(code): " " for code in [*range(9), *range(14, 32), *range(127, 160)]},
    **dict.fromkeys("\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("‘’‚‛ʼ", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("‐‑", "-"),
    "Ð": "Đ",  # Icelandic eth, which Vietnamese keyboards produce for Đ
}
_SUBSTITUTED = re.compile(f"[{re.escape(''.join(_SUBSTITUTES))}]")


@dataclass(frozen=True, slots=True)
class View:
    """Normalised text and, where offsets moved, each character's range in the original."""

    text: str
    starts: NDArray[np.int64] | None = None
    ends: NDArray[np.int64] | None = None

    def original_ranges(self, starts: list[int], ends: list[int]) -> tuple[list[int], list[int]]:
        """Map non-empty ranges of the view to the original."""
        if self.starts is None or self.ends is None or not starts:
            return starts, ends
        return self.starts[starts].tolist(), self.ends[np.subtract(ends, 1)].tolist()


def normalize(original: str) -> View:
    """Compose accents, drop invisible characters, and unify quotes, controls and line breaks."""
    text = _SUBSTITUTED.sub(lambda match: _SUBSTITUTES[match[0]], original)
    if text.isascii() or not _NEEDS_MAP.search(text):
        return View(text)
    parts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []

    def keep(start: int, end: int) -> None:
        parts.append(text[start:end])
        starts.extend(range(start, end))
        ends.extend(range(start + 1, end + 1))

    done = 0
    for cluster in _CLUSTER.finditer(text):
        keep(done, cluster.start())
        composed = unicodedata.normalize("NFC", _INVISIBLES.sub("", cluster[0]))
        parts.append(composed)
        starts.extend([cluster.start()] * len(composed))
        ends.extend([cluster.end()] * len(composed))
        done = cluster.end()
    keep(done, len(text))
    return View("".join(parts), np.array(starts, np.int64), np.array(ends, np.int64))


def _tone_moves(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    moves = {}
    for first, second in pairs:
        for tone in "\u0300\u0301\u0303\u0309\u0323":
            late = unicodedata.normalize("NFC", first + second + tone)
            early = unicodedata.normalize("NFC", first + tone + second)
            for case in (str.lower, str.upper, str.capitalize):
                moves[case(late)] = case(early)
    return moves


_TONE_EARLY = _tone_moves([("o", "a"), ("o", "e"), ("u", "y")])
_TONE_LATE = {early: late for late, early in _TONE_EARLY.items()}
_LATE_TONE = re.compile(rf"(?<![qQ])(?:{'|'.join(_TONE_EARLY)})\b")
_EARLY_TONE = re.compile(rf"(?<![qQ])(?:{'|'.join(_TONE_LATE)})\b")
_COMBINING = re.compile("[\u0300-\u036f]")


def tones_early(text: str) -> str:
    """Respell composed text in the style of `Hòa`, `Thủy`."""
    return _LATE_TONE.sub(lambda match: _TONE_EARLY[match[0]], text)


def tones_late(text: str) -> str:
    """Respell composed text in the style of `Hoà`, `Thuỷ`."""
    return _EARLY_TONE.sub(lambda match: _TONE_LATE[match[0]], text)


def strip_diacritics(text: str) -> str:
    """`Đà Nẵng` as `Da Nang`."""
    bare = _COMBINING.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).replace("đ", "d").replace("Đ", "D")


def name_key(name: str) -> str:
    """A name without its Unicode form, invisible characters, case, spacing or tone placement."""
    return tones_early(" ".join(normalize(name).text.casefold().split()))
