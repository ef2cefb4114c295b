"""A field's value, without the wrapping that databases, APIs and crawlers put around it."""

import ast
import json
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

# Where WordPress, Drupal, Arc, the New York Times and converters from XML put a field's text.
_CONTENT_KEYS = ("rendered", "value", "basic", "main", "#text", "$t", "__cdata")
_BLOCK_KEYS = ("text", "content", "value")
_QUOTED = r"""(?:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")"""
_LIST_OF_STRINGS = re.compile(rf"\[\s*+(?:{_QUOTED}\s*+(?:,\s*+|(?=\])))*+\]")
_LIST_OPENING = re.compile(r"""(?<![^\S\n])\[['"]""")
_SENTENCE_ENDS = tuple('.!?…:"”')


def unwrapped(value: Any) -> Any:
    """The one value in `["x"]`, `{"rendered": "x"}` or MongoDB's `{"$date": "x"}`."""
    while isinstance(value, dict | list):
        if isinstance(value, list):
            filled = [each for each in value if not is_blank(each)]
            if len(filled) > 1:
                break
            value = filled[0] if filled else None
        elif keys := [key for key in value if _is_content_key(key, len(value))]:
            value = value[keys[0]]
        else:
            break
    return value


def _is_content_key(key: Any, among: int) -> bool:
    return key in _CONTENT_KEYS or (among == 1 and str(key).startswith("$"))


def is_blank(value: Any) -> bool:
    """None, spaces, or the NaN that pandas writes for a missing value."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or (isinstance(value, str) and not value.strip())


def as_text(value: Any) -> str | None:
    """A string or number as text; a whole number the same whether typed 12 or 12.0."""
    if isinstance(value, dict) and len(value) == 1:  # MongoDB's {"$oid": ...}
        value = next(iter(value.values()))
    if value is None or isinstance(value, dict | list | bool):
        return None
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(int(value) if isinstance(value, float) and value % 1 == 0 else value).strip() or None


def as_prose(value: Any) -> str | None:
    """A string as it is, or a list of paragraphs or of pieces of them, joined."""
    if isinstance(value, list) and any(map(_is_paragraph, value)):
        return "\n".join(filter(None, map(_text_of_block, value))) or None
    if not (isinstance(value, list) and all(isinstance(each, str | None) for each in value)):
        value = unwrapped(value)
        return _with_list_unpacked(value) if isinstance(value, str) else None
    parts: list[str] = []
    for piece in (each for each in value if each is not None):
        parts += [_joint(parts[-1], piece), piece] if parts else [piece]
    return "".join(parts)


def _with_list_unpacked(text: str) -> str:
    """A crawler may append `str(paragraphs)` to the lead, brackets, escapes and all."""
    if not text.endswith(("']", '"]')) or not (opening := _LIST_OPENING.search(text)):
        return text
    pieces = list_in_cell(text[opening.start() :])
    if not (isinstance(pieces, list) and any(has_words(each, 4) for each in pieces)):
        return text
    lines = (text[: opening.start()], *(as_prose(pieces) or "").splitlines())
    return "\n".join(filter(None, map(str.strip, lines)))


def _is_paragraph(block: Any) -> bool:
    """Block editors store a text as `[{"type": "paragraph", "text": ...}, {"type": "image"}]`."""
    return isinstance(block, dict) and block.get("type") in ("text", "paragraph", "p")


def _text_of_block(block: Any) -> str | None:
    if not isinstance(block, dict):
        return as_prose(block)
    if block.get("type") in ("image", "img", "video", "embed"):
        return None
    own = block["data"] if isinstance(block.get("data"), dict) else block
    return next((own[key] for key in _BLOCK_KEYS if isinstance(own.get(key), str)), None)


def left_over(value: Any) -> Any:
    """What `as_prose` passes over in a field, such as its pictures' captions; None if no text."""
    rest: Any = None
    if isinstance(value, list) and any(map(_is_paragraph, value)):
        rest = [block for block in value if not _text_of_block(block)]
    elif isinstance(value, list) and len(value) == 1:
        return left_over(value[0])
    elif isinstance(value, dict):
        rest = {key: each for key, each in value.items() if each != unwrapped(value)}
    return rest if any(strings_in(rest)) else None


def _joint(before: str, after: str) -> str:
    """Join with nothing where a crawler cut a sentence at a link, and else with a line break."""
    is_spaced = before.endswith((" ", "\xa0")) or after.startswith((" ", "\xa0", *",.;:)"))
    is_cut = before and after and is_spaced and not before.rstrip().endswith(_SENTENCE_ENDS)
    return "" if is_cut else "\n"


def list_in_cell(cell: Any) -> Any:
    """The list that Python or JSON wrote into a table's cell as `['a', 'b']`, or else the cell."""
    if isinstance(cell, str) and _LIST_OF_STRINGS.fullmatch(cell.strip()):
        with suppress(ValueError):
            return json.loads(cell, strict=False)
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(cell.strip())
    return cell


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)


def has_words(text: str, count: int) -> bool:
    return len(text.split(maxsplit=count)) >= count


def to_json(fields: Any) -> str:
    return json.dumps(_finite(fields), ensure_ascii=False, default=str)


def _finite(value: Any) -> Any:
    """Replace NaN and infinity, which JSON lacks, with None."""
    if isinstance(value, dict):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
