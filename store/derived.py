"""Small tables that sum each part up, so that a night rereads only the parts that it changed."""

from collections.abc import Callable, Sequence

import pyarrow as pa

from . import ids
from .change import Change
from .parts import part_key, part_numbers
from .sql import Queries


def update_summaries(
    change: Change,
    sql: Queries,
    table: str,
    sources: Sequence[str],
    summarise: Callable[[], pa.Table],
    stamp: Callable[[int], object] = lambda _: None,
) -> None:
    """Sum up each part whose `sources` or `stamp` have changed. `summarise` reads `own_SOURCE`.

    The views `outdated` and `new` then have the rows that went and came, and `TABLE` has all.
    """
    files, outdated, new = change.manifest.files, set(change.keys(table)), []
    for part in part_numbers(change):
        keys = [part_key(source, part) for source in sources]
        if keys[0] not in files:
            continue
        key = f"{part_key(table, part)}-{ids.digest(*map(files.get, keys), stamp(part))}"
        if key in outdated:
            outdated.remove(key)
            continue
        for source, own in zip(sources, keys, strict=True):
            sql.view(f"own_{source.lstrip('_')}", source, [own])
        change.put(key, summarise())
        new.append(key)
    sql.view("outdated", table, sorted(outdated))
    sql.view("new", table, new)
    for key in outdated:
        change.drop(key)
    sql.view(table, table)


def replace_rows(change: Change, sql: Queries, table: str, key: str, changes: str) -> None:
    """Put the rows of `fresh` in the place of those of `replaced`, which are among `old`.

    The keys of those that were added, altered or removed go to `changes`, for exports of changes.
    """
    changed = sql.table(
        f"""SELECT {key}, ? AS run_id FROM (
            SELECT {key} FROM (FROM fresh EXCEPT FROM replaced)
            UNION (SELECT {key} FROM replaced EXCEPT SELECT {key} FROM fresh)
        )""",
        [change.manifest.run_id],
    )
    if not changed:
        return
    change.append(changes, changed)
    with change.writer(f"{table}/all") as writer:
        for rows in sql.batches(f"FROM old ANTI JOIN replaced USING ({key}) UNION ALL FROM fresh"):
            writer.write(rows)
