"""The tables that an export can hold."""

from typing import NamedTuple

import pyarrow as pa

from ..schemas import FACT_TABLES, SCHEMAS, singular


class Exported(NamedTuple):
    key: tuple[str, ...]
    schema: pa.Schema


def _exported(table: str, key: str, columns: str = "", *, but: str = "") -> Exported:
    names = columns.split() or [name for name in SCHEMAS[table].names if name != but]
    text = pa.field("text", pa.string())
    fields = [SCHEMAS[table].field(name) if name != "text" else text for name in names]
    return Exported(tuple(key.split()), pa.schema(fields))


_DOCUMENT = "doc_key doc_id source position lang title url published domain run_id"
_PLACE = "doc_key field sentence_index"
# In the order of loading. The articles' text stays in the folder, unless it is asked for.
TABLES = {
    "documents": _exported("documents", "doc_key", _DOCUMENT),
    "mentions": _exported("mentions", "mention_id"),
    "entities": _exported("entities", "entity_id"),
    "identities": _exported("identities", "identity_id"),
    "links": _exported("links", "mention_id", but="sense_id"),
    "stories": _exported("stories", "doc_key"),
    **{name: _exported(name, f"{singular(name)}_id") for name in FACT_TABLES},
    "tenures": _exported("tenures", "tenure_id"),
}
WITH_TEXT = {
    "documents": _exported("documents", "doc_key", f"{_DOCUMENT} lead text metadata"),
    "sentences": _exported("sentences", _PLACE, f"{_PLACE} start_char end_char text"),
}
# The rows of these have no `run_id`, so the keys of those that changed are kept.
CHANGE_LOGS = {"entities": "_entity_changes", "tenures": "_tenure_changes"}
