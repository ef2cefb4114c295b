"""Finds the story of each new document, and regroups only the stories that a night touched.

The signatures in `_resolved` are the index. They are read a row group at a time, and only those
that share a band with a new one are kept.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...knowledge.stories import SIGNATURE_BYTES, BandFilter, first_copies
from ..arrow import only
from ..change import Change
from ..parts import part_key
from ..sql import Queries

_COLUMNS = ["doc", "published", "story_id", "signature"]
# Whole stories are regrouped, since a story may fall apart when a member goes.
_MEMBERS = """
WITH near AS (
    SELECT story_id FROM _settled_documents
    WHERE doc IN (FROM similar_docs UNION SELECT doc FROM gone UNION SELECT doc FROM altered)
)
SELECT doc, part FROM _settled_documents SEMI JOIN near USING (story_id)
UNION SELECT doc, part FROM altered
"""


def regroup_stories(change: Change, sql: Queries) -> None:
    """Make the table `regrouped`, of `doc` and `story_id`, from `altered` and `gone`."""
    bands = BandFilter()
    for rows in _signed(change, sql.table("SELECT doc, part FROM altered")):
        bands.add(_signatures(rows))
    similar = [
        rows["doc"].filter(bands.may_share(_signatures(rows)))
        for rows in (change.scan("_resolved", ["doc", "signature"]) if bands else ())
    ]
    chunks = [chunk for each in similar for chunk in each.chunks]
    sql.register("similar_docs", doc=pa.chunked_array(chunks, pa.int64()))
    members = _signed(change, sql.table(_MEMBERS))
    rows = pa.concat_tables([change.read("_resolved/none", _COLUMNS), *members])
    rows = rows.sort_by([("published", "ascending"), ("doc", "ascending")])
    first = first_copies(_signatures(rows))
    sql.register("regrouped", doc=rows["doc"], story_id=rows["story_id"].take(first))


def _signed(change: Change, wanted: pa.Table) -> list[pa.Table]:
    docs = wanted["doc"].combine_chunks()
    return [
        only(change.read(part_key("_resolved", part), _COLUMNS), "doc", docs)
        for part in pc.unique(wanted["part"]).to_pylist()
    ]


def _signatures(rows: pa.Table) -> NDArray[np.uint8]:
    cells = rows["signature"].cast(pa.binary(SIGNATURE_BYTES)).combine_chunks()
    if not len(cells):
        return np.empty((0, SIGNATURE_BYTES), np.uint8)
    start = cells.offset * SIGNATURE_BYTES
    flat = np.frombuffer(cells.buffers()[1], np.uint8, len(cells) * SIGNATURE_BYTES, start)
    return flat.reshape(-1, SIGNATURE_BYTES)
