"""Pairs quotation marks, in any style, and across paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ....text.normalize import normalize

# A mark that is not closed or renewed within this many characters has lost its partner.
_LONGEST = 4000
_DEEPEST = 3
# In the normalised view, curly marks are straight. An apostrophe inside a word is no mark.
_MARK = re.compile(r"""``|'{1,2}(?!['\w])|(?<![\w'])''?|["`«»「」『』‹›]""")
_OPENING = frozenset("“„‘`«「『‹")
_CLOSING = frozenset("”’»」』›")
_BEFORE_OPENING = frozenset(" \t\n\r\xa0([:-–—\"'")
_SENTENCE_ENDS = frozenset(".!?…")
_PARAGRAPH_END = re.compile(r"[.!?…] {0,3}[\r\n]")
_INNER = re.compile(r"\S(?:.*[^\s,])?", re.DOTALL)


class Passage(NamedTuple):
    """Offsets into the original text."""

    opening: int
    start: int
    end: int
    closing: int
    """Just after the closing mark."""
    words: str
    """The normalised text between the marks."""

    @property
    def ending(self) -> str:
        """Its last character, apart from the marks of an inner quotation."""
        return self.words.rstrip("\"' ")[-1:] or self.words[-1]


@dataclass(slots=True)
class _Open:
    start: int
    end: int
    is_single: bool
    renewed: int
    """Where the latest of its opening marks ends."""
    inner: list[tuple[int, int, int, int]] = field(default_factory=list)


def find_passages(original: str) -> list[Passage]:
    """The outermost passages in quotation marks, without a comma at the end, in order."""
    view = normalize(original)
    marks = list(_MARK.finditer(view.text))
    if len(marks) < 2:
        return []
    written, _ = view.original_ranges([m.start() for m in marks], [m.end() for m in marks])
    passages = []
    for opening, start, end, closing in _pair(view.text, marks, [original[at] for at in written]):
        if inner := _INNER.search(view.text, start, end):
            starts, ends = view.original_ranges([opening, inner.start()], [closing, inner.end()])
            words = view.text[start:end].strip()
            passages.append(Passage(starts[0], starts[1], ends[1], ends[0], words))
    return passages


def _pair(
    text: str, marks: list[re.Match[str]], glyphs: list[str]
) -> Iterator[tuple[int, int, int, int]]:
    stack: list[_Open] = []

    def abandon(depth: int) -> Iterator[tuple[int, int, int, int]]:
        """Marks that never close quote nothing, but the pairs inside them do."""
        found = [pair for each in stack[depth:] for pair in each.inner]
        del stack[depth:]
        if stack:
            stack[-1].inner += found
        else:
            yield from found

    for index, (mark, glyph) in enumerate(zip(marks, glyphs, strict=True)):
        start, end = mark.span()
        is_single = mark[0] in "'`"
        if stack and start - stack[0].renewed > _LONGEST:
            yield from abandon(0)
        depth = next(
            (at for at in reversed(range(len(stack))) if stack[at].is_single == is_single), None
        )
        if _opens(text, mark, glyph, is_open=depth is not None):
            if depth is not None and _starts_afresh(text, start):
                # English opens each paragraph of a long quotation, and closes only the last.
                renews = _is_one_paragraph(text[stack[depth].renewed : start])
                yield from abandon(depth + 1 if renews else depth)
                if renews:
                    stack[depth].renewed = end
                    continue
            elif depth is not None and is_single:
                yield from abandon(depth)
            if len(stack) < _DEEPEST:
                stack.append(_Open(start, end, is_single, end))
        elif depth is not None and not _is_possessive(text, marks, index):
            # A single mark inside double marks cannot close one that is outside them.
            if is_single and depth < len(stack) - 1:
                continue
            opened = stack[depth]
            del stack[depth:]
            pair = (opened.start, opened.end, start, end)
            if stack:
                stack[-1].inner.append(pair)
            else:
                yield pair
    yield from abandon(0)


def _opens(text: str, mark: re.Match[str], glyph: str, *, is_open: bool) -> bool:
    """The spaces around a mark say more than its shape, which writers often get wrong."""
    before, after = text[mark.start() - 1 : mark.start()], text[mark.end() : mark.end() + 1]
    may_open = (not before or before in _BEFORE_OPENING) and bool(after.strip())
    may_open &= after not in ",;)" and not (
        after == "." and text[mark.end() + 1 : mark.end() + 2] != "."
    )
    may_close = bool(before.strip()) and not after.isalnum()
    if glyph in "«»「」『』‹›" or may_open == may_close:
        if glyph in _OPENING or glyph in _CLOSING:
            return glyph in _OPENING
        return not is_open and mark[0] != "'"
    return may_open


def _is_one_paragraph(text: str) -> bool:
    """A line that stops in mid-sentence was only wrapped."""
    return not _PARAGRAPH_END.search(text.strip())


def _starts_afresh(text: str, at: int) -> bool:
    """Whether a paragraph or a sentence starts here."""
    before = text[max(0, at - 8) : at].rstrip(" \t\xa0")
    return before.endswith(("\n", "\r")) or before[-1:] in _SENTENCE_ENDS


def _is_possessive(text: str, marks: list[re.Match[str]], index: int) -> bool:
    """The mark of `the players' union` closes nothing if the next single mark closes too."""
    mark = marks[index]
    if mark[0] != "'" or not text.startswith("s' ", mark.start() - 1):
        return False
    following = next((each for each in marks[index + 1 : index + 6] if each[0] == "'"), None)
    return following is not None and text[following.start() - 1] in ",.!?s"
