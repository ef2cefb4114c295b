"""Every table, declared once. Names that start with `_` are the folder's own bookkeeping.

To add a table, or a nullable column, add it here. A writer brings older folders up to date when
it opens them, and until then readers get null for what a file lacks.
"""

from typing import Literal, NamedTuple, TypeAlias

import pyarrow as pa

FORMAT_VERSION = 3

_TEXT = pa.string()
_TIME = pa.timestamp("us", "UTC")
_OFFSETS = pa.list_(pa.int32())
_HASHES = pa.list_(pa.int64())

# The `tag` and `resolve` passes write a file for each part. The driver writes the other tables.
Writer = Literal["tag", "resolve", "driver"]
_Column: TypeAlias = pa.DataType | tuple[pa.DataType, None]


class Table(NamedTuple):
    writer: Writer
    schema: pa.Schema
    is_fact: bool = False


def _table(writer: Writer, /, **columns: _Column) -> Table:
    """A column is required, unless it is given as `(type, None)`."""
    fields = [
        pa.field(name, kind[0]) if isinstance(kind, tuple) else pa.field(name, kind, nullable=False)
        for name, kind in columns.items()
    ]
    return Table(writer, pa.schema(fields, {"nerbeam.format_version": str(FORMAT_VERSION)}))


def _fact(name: str, **columns: _Column) -> Table:
    """A table of what one article states. Its storage, takedown, exports and deltas follow.

    `Resolution` has the facts under the table's name, with a field for each of these columns.
    """
    own_id = {f"{name}_id": _TEXT}
    table = _table("resolve", doc_key=_TEXT, field=_TEXT, **columns, **own_id)
    return table._replace(is_fact=True)


# One document's use of a spelling, and what is known of the spelling and its sense.
_USE: dict[str, _Column] = {
    "doc": pa.int64(),
    "name_id": (pa.int64(), None),
    "spelling_id": pa.int64(),
    "mention_count": pa.int32(),
}
_SPELLING: dict[str, _Column] = {
    **dict.fromkeys(["sense_id", "block_id"], pa.int64()),
    "bridge_id": (pa.int64(), None),
    **dict.fromkeys(["sense", "identity_id", "label", "shown"], _TEXT),
    "rank": pa.int32(),
    "own_joined_by": (_TEXT, None),
    **dict.fromkeys("spelling kb_id name_vi name_en part_of successor_id".split(), (_TEXT, None)),
}
_CLAIM: dict[str, _Column] = {
    "says": _TEXT,
    "day": (pa.date32(), None),
    "published": (_TIME, None),
    **dict.fromkeys(["post_id", "title", "role", "home_id"], (_TEXT, None)),
    **dict.fromkeys(["is_national", "is_single"], pa.bool_()),
}

TABLES = {
    "documents": _table(
        "tag",
        doc_key=_TEXT,
        doc_id=_TEXT,
        source=_TEXT,
        position=pa.int64(),
        lang=_TEXT,
        title=(_TEXT, None),
        text=_TEXT,
        text_hash=_TEXT,
        url=(_TEXT, None),
        published=(_TIME, None),
        domain=(_TEXT, None),
        metadata=(_TEXT, None),
        config_id=_TEXT,
        run_id=_TEXT,
        lead=(_TEXT, None),
    ),
    "sentences": _table(
        "tag",
        doc_key=_TEXT,
        field=_TEXT,
        sentence_index=pa.int32(),
        start_char=pa.int32(),
        end_char=pa.int32(),
        word_starts=(_OFFSETS, None),
        word_ends=(_OFFSETS, None),
    ),
    "mentions": _table(
        "tag",
        mention_id=_TEXT,
        doc_key=_TEXT,
        doc_id=_TEXT,
        field=_TEXT,
        sentence_index=pa.int32(),
        start_char=pa.int32(),
        end_char=pa.int32(),
        text=_TEXT,
        label=_TEXT,
        score=pa.float64(),
        origin=_TEXT,
        parent_id=(_TEXT, None),
        entity_id=_TEXT,
        refers_to=(_TEXT, None),
        refers_by=(_TEXT, None),
        kb_id=(_TEXT, None),
        value=(_TEXT, None),
        lang=_TEXT,
        published=(_TIME, None),
        run_id=_TEXT,
    ),
    "entities": _table(
        "driver",
        entity_id=_TEXT,
        canonical_id=_TEXT,
        merge_rule=(_TEXT, None),
        label=_TEXT,
        name=_TEXT,
        aliases=pa.list_(_TEXT),
        kb_id=(_TEXT, None),
        mention_count=pa.int64(),
        document_count=pa.int64(),
        first_seen=(_TIME, None),
        last_seen=(_TIME, None),
    ),
    "rejects": _table(
        "tag",
        source=_TEXT,
        position=(pa.int64(), None),
        doc_id=(_TEXT, None),
        stage=_TEXT,
        reason=_TEXT,
        excerpt=(_TEXT, None),
        run_id=_TEXT,
    ),
    "links": _table(
        "resolve",
        mention_id=_TEXT,
        doc_key=_TEXT,
        identity_id=(_TEXT, None),
        label=_TEXT,
        role=_TEXT,
        linked_by=(_TEXT, None),
        story_id=_TEXT,
        counted=pa.bool_(),
        sense_id=(pa.int64(), None),
        joined_by=(_TEXT, None),
    ),
    "stories": _table("resolve", doc_key=_TEXT, story_id=_TEXT),
    "identities": _table(
        "driver",
        identity_id=_TEXT,
        label=_TEXT,
        name=_TEXT,
        name_vi=(_TEXT, None),
        name_en=(_TEXT, None),
        aliases=pa.list_(_TEXT),
        kb_id=(_TEXT, None),
        part_of=(_TEXT, None),
        successor_id=(_TEXT, None),
        merged_into=(_TEXT, None),
        mention_count=pa.int64(),
        story_count=pa.int64(),
        first_seen=(_TIME, None),
        last_seen=(_TIME, None),
        run_id=_TEXT,
        first_run_id=(_TEXT, None),
    ),
    "posts": _fact(
        "post",
        sentence_index=pa.int32(),
        person_mention_id=_TEXT,
        organisation_mention_id=(_TEXT, None),
        title=_TEXT,
        status=_TEXT,
        start_char=(pa.int32(), None),
        end_char=(pa.int32(), None),
        change=(_TEXT, None),
        tenure_id=(_TEXT, None),
    ),
    "quotes": _fact(
        "quote",
        start_char=pa.int32(),
        end_char=pa.int32(),
        text=_TEXT,
        speaker_mention_id=(_TEXT, None),
        is_quoted=(pa.bool_(), None),
    ),
    "events": _fact(
        "event",
        sentence_index=pa.int32(),
        type=_TEXT,
        start_char=pa.int32(),
        end_char=pa.int32(),
        subject_mention_id=_TEXT,
        object_mention_id=(_TEXT, None),
        happened=(pa.date32(), None),
        is_news=pa.bool_(),
    ),
    "tenures": _table(
        "driver",
        tenure_id=_TEXT,
        identity_id=_TEXT,
        office_id=_TEXT,
        office=_TEXT,
        organisation_id=(_TEXT, None),
        status=_TEXT,
        started=(pa.date32(), None),
        ended=(pa.date32(), None),
        first_seen=(_TIME, None),
        last_seen=(_TIME, None),
        story_count=pa.int64(),
    ),
    # What each document says of who holds an office. `facts.claims` describes the columns.
    "_claims": _table(
        "resolve",
        doc_key=_TEXT,
        person_mention_id=_TEXT,
        organisation_mention_id=(_TEXT, None),
        place_id=(_TEXT, None),
        **_CLAIM,
    ),
    # Each part's claims with their settled ids, from which `tenures` is worked out.
    "_terms": _table(
        "driver",
        part=pa.int32(),
        identity_id=_TEXT,
        story_id=_TEXT,
        owner_id=(_TEXT, None),
        organisation_id=(_TEXT, None),
        **_CLAIM,
    ),
    # A thin row for each document, and for each version that a later one replaced.
    "_records": _table(
        "tag",
        doc_key=_TEXT,
        doc_id=_TEXT,
        source=_TEXT,
        position=pa.int64(),
        published=(_TIME, None),
        content_hash=_TEXT,
        print_hash=_TEXT,
        arrival=pa.int64(),
        replaced=pa.bool_(),
        **dict.fromkeys(["record_hash", "id_hash", "url_hash", "replaced_by"], (pa.int64(), None)),
        config_id=(_TEXT, None),
    ),
    # The records that each source held when it was last read, whether they were new or not.
    "_sightings": _table("tag", source=_TEXT, position=pa.int64(), record_hash=pa.int64()),
    # The hashes by which a takedown knows the text of each document and reject.
    "_prints": _table(
        "tag",
        source=_TEXT,
        position=pa.int64(),
        print_hash=_TEXT,
        lines=_HASHES,
        chars=pa.int64(),
        sketch=(_OFFSETS, None),
        doc_key=(_TEXT, None),
    ),
    # What each document says that its names mean: a row for each spelling of each sense.
    "_senses": _table("resolve", doc_key=_TEXT, **_USE, **_SPELLING),
    # A row for each document, whose hashes show whether resolving it again changed anything.
    # `names` has the hash of each name under which a correction could apply to it.
    "_resolved": _table(
        "resolve",
        doc_key=_TEXT,
        doc=pa.int64(),
        published=(_TIME, None),
        signature=pa.binary(),
        story_id=_TEXT,
        corrections=pa.list_(_TEXT),
        senses_hash=pa.int64(),
        rows_hash=pa.int64(),
        names=(_HASHES, None),
    ),
    # `_senses` summed over the archive. `settled_id` is null if it is the sense's own id.
    # `grouped_id` is the id before an editor's merge of identities, if there was one.
    # `probable_id` is an identity that was kept apart, with the log `odds` that it is the same.
    "_spellings": _table(
        "driver",
        spelling_id=pa.int64(),
        **_SPELLING,
        uses=pa.int64(),
        mention_count=pa.int64(),
        settled_id=(_TEXT, None),
        grouped_id=(_TEXT, None),
        joined_by=(_TEXT, None),
        probable_id=(_TEXT, None),
        odds=(pa.float64(), None),
    ),
    # The rows of names that stand for each correction of an `identity_id`.
    "_pins": _table(
        "driver",
        row_key=_TEXT,
        **dict.fromkeys("doc_key action name label to doc_id context".split(), (_TEXT, None)),
    ),
    # The ids of senses that no article has now, for the day that a correction is undone.
    "_former_ids": _table("driver", sense_id=pa.int64(), identity_id=_TEXT),
    # `_senses` and `_resolved` as they were last settled, without their text.
    "_settled_senses": _table("driver", **_USE),
    "_settled_documents": _table(
        "driver",
        doc_key=_TEXT,
        doc=pa.int64(),
        published=(_TIME, None),
        story_id=_TEXT,
        senses_hash=pa.int64(),
        rows_hash=pa.int64(),
        run_id=_TEXT,
    ),
    "_sources": _table(
        "driver",
        source=_TEXT,
        size=pa.int64(),
        stamp=pa.int64(),
        digest=_TEXT,
        config_id=_TEXT,
        whole=pa.bool_(),
        retry=pa.bool_(),
        first_part=pa.int64(),
        last_part=pa.int64(),
        content=(_TEXT, None),
        renamed_to=(_TEXT, None),
    ),
    # Each part's counts, from which `entities` is summed.
    "_names": _table(
        "driver",
        entity_id=_TEXT,
        label=_TEXT,
        text=_TEXT,
        kb_id=(_TEXT, None),
        identity_id=(_TEXT, None),
        mention_count=pa.int64(),
        document_count=pa.int64(),
        first_seen=(_TIME, None),
        last_seen=(_TIME, None),
    ),
    # `marks.Mark` says what each column keeps out.
    "_forgotten": _table(
        "driver",
        doc_id=(_TEXT, None),
        print_hash=(_TEXT, None),
        excerpt_hash=(_TEXT, None),
        run_id=_TEXT,
        place=(_TEXT, None),
        lines=(_HASHES, None),
        chars=(pa.int64(), None),
        opening=(pa.int64(), None),
        source=(_TEXT, None),
        url_hash=(pa.int64(), None),
        sketch=(_OFFSETS, None),
    ),
    "_entity_changes": _table("driver", entity_id=_TEXT, run_id=_TEXT),
    "_tenure_changes": _table("driver", tenure_id=_TEXT, run_id=_TEXT),
    "_removed": _table("driver", doc_key=_TEXT, run_id=_TEXT),
}

SCHEMAS = {name: table.schema for name, table in TABLES.items()}
PUBLIC_TABLES = tuple(name for name in TABLES if not name.startswith("_"))
TAG_TABLES = tuple(name for name, table in TABLES.items() if table.writer == "tag")
RESOLVE_TABLES = tuple(name for name, table in TABLES.items() if table.writer == "resolve")
FACT_TABLES = tuple(name for name, table in TABLES.items() if table.is_fact)
# A part is one file of each of these, and holds all the rows of its documents, in one order.
PART_TABLES = TAG_TABLES + RESOLVE_TABLES
# The rows of these belong to an input record, and stay when it has no document.
RECORD_TABLES = ("rejects", "_records", "_prints", "_sightings")
DOCUMENT_TABLES = tuple(name for name in PART_TABLES if name not in RECORD_TABLES)

# Values of `rejects.stage` that the store itself acts on.
DAMAGED_FILE = "file"
DUPLICATE = "duplicate"
FORGOTTEN = "forgotten"


def singular(table: str) -> str:
    return table.replace("ies", "ys").removesuffix("s")
