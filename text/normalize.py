"""The normalised view that models see, and the way back to the user's offsets."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex
from numpy.typing import NDArray

from .markup import Edit, markup_edits, may_hold_markup
from .syllables import strip_diacritics as strip_diacritics
from .syllables import with_syllables_apart, with_tones_in_place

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
# Most text has only Latin letters and ASCII, none of which is substituted, invisible or a mark.
_UNCOMMON = re.compile(r"[^\t\n\r -~\xa0-\xac\xae-\xcf\xd1-\u024f\u1e00-\u1eff]")
_SHORT_TEXT, _LONG_TEXT = 80, 500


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
    """What a reader sees: composed characters, without markup, with mistyped syllables mended."""
    if len(original) <= _SHORT_TEXT:
        return _remembered_name(original)
    return (_remembered if len(original) > _LONG_TEXT else _normalized)(original)


def _normalized(original: str) -> View:
    view = View(original)
    if may_hold_markup(original):
        view = _edited(view, markup_edits(original))
    view = _composed(view)
    if "_" not in view.text and view.text.isascii():
        return view
    text = with_tones_in_place(with_syllables_apart(view.text))
    return view if text is view.text else View(text, view.starts, view.ends)


# Several steps in a row ask for the same article's text, and for the same names.
_remembered = lru_cache(maxsize=4)(_normalized)
_remembered_name = lru_cache(maxsize=4096)(_normalized)


def visible(original: str) -> str:
    """A name or passage as it should be shown: normalised, and on one line."""
    return " ".join(normalize(original).text.split())


def compose(original: str) -> str:
    """Compose accents, drop invisible characters, and unify quotes, controls and line breaks."""
    return _composed(View(original)).text


def _composed(view: View) -> View:
    text = view.text
    if not (uncommon := set(_UNCOMMON.findall(text))):
        return view
    for character in uncommon & _SUBSTITUTES.keys():
        text = text.replace(character, _SUBSTITUTES[character])
    view = View(text, view.starts, view.ends)
    if not _NEEDS_MAP.search("".join(uncommon)):
        return view
    clusters = (
        Edit(*cluster.span(), unicodedata.normalize("NFC", _INVISIBLES.sub("", cluster[0])))
        for cluster in _CLUSTER.finditer(text)
    )
    return _edited(view, clusters)


def _edited(view: View, edits: Iterable[Edit]) -> View:
    """Apply the edits. Each new character maps back to the whole range that was replaced."""
    parts: list[str] = []
    starts, ends = array("q"), array("q")

    def keep(start: int, end: int) -> None:
        parts.append(view.text[start:end])
        starts.extend(range(start, end))
        ends.extend(range(start + 1, end + 1))

    done = 0
    for start, end, text in edits:
        keep(done, start)
        parts.append(text)
        starts.extend([start] * len(text))
        ends.extend([end] * len(text))
        done = end
    if not parts:
        return view
    keep(done, len(view.text))
    first, last = np.array(starts, np.int64), np.array(ends, np.int64)
    if view.starts is not None and view.ends is not None:
        first, last = view.starts[first], view.ends[last - 1]
    return View("".join(parts), first, last)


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


def tones_early(text: str) -> str:
    """Respell composed text in the style of `Hòa`, `Thủy`."""
    return _LATE_TONE.sub(lambda match: _TONE_EARLY[match[0]], text)


def tones_late(text: str) -> str:
    """Respell composed text in the style of `Hoà`, `Thuỷ`."""
    return _EARLY_TONE.sub(lambda match: _TONE_LATE[match[0]], text)


def name_key(name: str) -> str:
    """A name without its markup, Unicode form, case, spacing or tone placement."""
    return tones_early(" ".join(normalize(name).text.casefold().split()))


def without_controls(text: str) -> str:
    """Only what XML can hold."""
    return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)
