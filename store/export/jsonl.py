"""Changes as JSON Lines, to be applied in order."""

import json
from collections.abc import Iterator

from .changes import Changes


def json_lines(changes: Changes) -> Iterator[str]:
    for table in changes.tables:
        column, values = changes.deleted(table)
        for value in values:
            yield json.dumps({"op": "delete", "table": table, "row": {column: value}})
    for table in changes.tables:
        for row in changes.upserted(table):
            change = {"op": "upsert", "table": table, "row": row}
            line = json.dumps(change, ensure_ascii=False, default=lambda day: day.isoformat())
            # Some readers end a line at these.
            for ending in "\x85\u2028\u2029":
                line = line.replace(ending, f"\\u{ord(ending):04x}")
            yield line
