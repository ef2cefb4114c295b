"""Finds the articles in the JSON that APIs, search engines and pandas wrap around them."""

from collections.abc import Iterator
from typing import Any

from ...text.records import FIELDS
from .raw import ReadOptions
from .roles import field_key, find_field
from .values import as_prose, has_words, strings_in, unwrapped

LIST_NAMES = frozenset(
    """articles data items documents docs records results news posts stories entries hits
    rows item entry""".split()
)
_ENVELOPES = ("_source", "fields", "attributes", "article", "data", "item")
_PROSE_WORDS = 8

_Object = dict[str, Any]


class AmbiguousShape(ValueError):
    pass


def opened(record: _Object, options: ReadOptions) -> _Object:
    """Lift an article's fields out of their envelope, such as a search hit's `_source`."""
    if _has_prose("text", record, options):
        return record
    inner = {name: opened(each, options) for name, each in record.items() if isinstance(each, dict)}
    names = [name for name in _ENVELOPES if name in inner and _has_fields(inner[name], options)]
    if not names and not _has_heading(record, options):
        names = [name for name, each in inner.items() if _has_prose("text", each, options)]
    if len(names) != 1:
        return record
    own = inner[names[0]]
    return own | {name: each for name, each in record.items() if name not in (*own, names[0])}


def is_article(value: Any, options: ReadOptions) -> bool:
    return isinstance(value, dict) and _has_fields(opened(value, options), options)


def _has_fields(record: _Object, options: ReadOptions) -> bool:
    return any(find_field(role, record, options).name for role in FIELDS)


def articles_in(record: _Object, options: ReadOptions) -> list[Any] | None:
    """The records that this object only wraps; None if it is a record itself."""
    if _has_prose("text", record, options) or "_source" in record:
        return None
    if (rows := _table_rows(record, options)) is not None:
        return rows
    # An article whose text is empty does not become a wrapper of its comments.
    has_text_field = isinstance(record.get(find_field("text", record, options).name or ""), str)
    is_headed = has_text_field or _has_heading(record, options)
    lists = {name: value for name, value in record.items() if isinstance(value, list)}
    objects = {name: value for name, value in record.items() if isinstance(value, dict)}
    found: dict[str, list[Any]] = {}
    for name, value in lists.items():
        is_listing = field_key(name) in LIST_NAMES and any(is_article(x, options) for x in value)
        if is_listing or (not is_headed and holds_articles(value, options)):
            found[name] = value
    for name, inner in objects.items():
        may_wrap = not is_headed or field_key(name) in LIST_NAMES
        if may_wrap and (within := articles_in(inner, options)) is not None:
            found[name] = within
    if not is_headed:
        single = [
            name for name in objects if name not in found and holds_articles(objects[name], options)
        ]
        if len(single) > 1 or any(found.values()):  # keyed by id, or beside a list
            found |= {name: [objects[name]] for name in single}
        elif single:
            return None
    if not any(found.values()):
        own = (value for value in record.values() if isinstance(value, str))
        if is_article(record, options) or any(has_words(each, 4) for each in own):
            return None
        # These give rejects that say which fields they have.
        found |= {
            name: value
            for name, value in lists.items()
            if field_key(name) in LIST_NAMES or any(is_article(each, options) for each in value)
        }
        if not any(found.values()) and find_field("id", record, options).value is not None:
            return None
    if not found:
        return None
    return [each for name in record for each in _flattened(found.get(name, []), options)]


def holds_articles(value: Any, options: ReadOptions) -> bool:
    """Whether this is or holds an article, and not just a category or an author."""
    if isinstance(value, list):
        return any(holds_articles(each, options) for each in value)
    if not isinstance(value, dict):
        return False
    record = opened(value, options)
    has = {role for role in (*FIELDS, "url", "date") if find_field(role, record, options).name}
    if "text" in has or ("title" in has and len(has) > 1):
        return True
    return any(has_words(each, _PROSE_WORDS) for each in strings_in(value)) or any(
        holds_articles(each, options) for each in value.values()
    )


def refuse_columns_of_lists(record: _Object, options: ReadOptions) -> None:
    """Refuse `{"title": [a, b], "text": [c, d]}`, which may be two articles or one."""
    sizes = {len(each) if isinstance(each, list) else 0 for each in record.values()}
    is_table = len(record) > 1 and len(sizes) == 1 and min(sizes) > 1
    if is_table and (_has_prose("text", record, options) or _has_heading(record, options)):
        raise AmbiguousShape(
            f"every field is a list of {min(sizes)}, so this may be that many articles or one; "
            "export an array with an object for each article"
        )


def _flattened(values: list[Any], options: ReadOptions) -> Iterator[Any]:
    for value in values:
        if isinstance(value, list) and all(isinstance(each, dict) for each in value):
            yield from _flattened(value, options)
        elif isinstance(value, dict) and (inner := articles_in(value, options)) is not None:
            yield from inner
        else:
            yield value


def _table_rows(record: _Object, options: ReadOptions) -> list[Any] | None:
    """The rows of a table that pandas wrote with the orientation `split` or `columns`."""
    names, rows = record.get("columns"), record.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        return [
            dict(zip(map(str, names), row, strict=True))
            if isinstance(row, list) and len(row) == len(names)
            else row
            for row in rows
        ]
    if not all(isinstance(unwrapped(column), dict) for column in record.values()):
        return None
    columns = {name: unwrapped(column) for name, column in record.items()}
    if not any(find_field(role, record, options).name in record for role in FIELDS):
        return None
    if any(is_article(column, options) for column in columns.values()):
        return None
    labels = dict.fromkeys(label for column in columns.values() for label in column)
    return [{name: column.get(label) for name, column in columns.items()} for label in labels]


def _has_heading(record: _Object, options: ReadOptions) -> bool:
    return _has_prose("title", record, options) or _has_prose("lead", record, options)


def _has_prose(role: str, record: _Object, options: ReadOptions) -> bool:
    return bool(as_prose(find_field(role, record, options).value))
