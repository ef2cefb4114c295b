"""Tells line breaks that end a headline or paragraph from those that only wrap prose."""

import re
from itertools import pairwise
from typing import NamedTuple

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|\Z)")
_LIST_ITEM = re.compile(r"(?:[-–—•*+]|\w[.)]|\d\d[.)])\s")
_WRAP_WIDTHS = range(38, 133)
_TYPED_WIDTHS = range(60, 81)
_SENTENCE_ENDS = tuple(".!?…:\"')")


class _Line(NamedTuple):
    start: int
    text: str


def hard_breaks(text: str) -> list[int]:
    """The offset of each line that cannot continue the sentence before it."""
    blocks: list[list[_Line]] = [[]]
    for match in _LINE.finditer(text):
        if content := match[0].rstrip():
            blocks[-1].append(_Line(match.start(), content))
        elif blocks[-1]:
            blocks.append([])
    blocks = [block for block in blocks if block]
    widths = [_wrap_width(block) for block in blocks]
    wrapped = any(map(_shows_wrapping, blocks, widths))
    breaks = []
    for block, width in zip(blocks, widths, strict=True):
        breaks.append(block[0].start)
        for line, following in pairwise(block):
            # Without other signs of wrapping, a long first line is taken for a headline.
            may_wrap = wrapped or (width in _TYPED_WIDTHS and line is not blocks[0][0])
            fills = may_wrap and _fills(line, following, width)
            if not (fills or _continues_in_lower_case(line, following)):
                breaks.append(following.start)
    return breaks


def _wrap_width(block: list[_Line]) -> int:
    """The longest line, leaving out unbreakable ones and a headline far longer than the rest."""
    lengths = [len(line.text) if " " in line.text else 0 for line in block]
    rest = max(lengths[1:], default=0)
    return rest if len(block) > 2 and lengths[0] > rest + 12 else max(lengths)


def _fills(line: _Line, following: _Line, width: int) -> bool:
    """Whether the next word would not have fitted on this line."""
    if width not in _WRAP_WIDTHS or _LIST_ITEM.match(following.text.lstrip()):
        return False
    next_word = following.text.split(maxsplit=1)[0]
    return len(line.text) <= width < len(line.text) + 1 + len(next_word)


def _continues_in_lower_case(line: _Line, following: _Line) -> bool:
    rest = following.text.lstrip()
    if line.text.endswith(_SENTENCE_ENDS) or _LIST_ITEM.match(rest):
        return False
    # `iPhone` and `eBay` open sentences.
    return rest[0].islower() and rest.split(maxsplit=1)[0].islower()


def _shows_wrapping(block: list[_Line], width: int) -> bool:
    """Whether a full line stops in mid-sentence, before lower case or among other full lines."""
    full = [pair for pair in pairwise(block) if _fills(*pair, width)]
    cut = [pair for pair in full if not pair[0].text.endswith(_SENTENCE_ENDS)]
    mostly_full = len(full) >= max(2, len(block) // 2)
    return any(mostly_full or _continues_in_lower_case(*pair) for pair in cut)
