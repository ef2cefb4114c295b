"""Times searches and profiles on ten million made-up mentions: as pages, and as whole commands."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import nerbeam
from nerbeam.knowledge.corrections import Correction
from nerbeam.store.folder import open_for_writing
from nerbeam.store.ids import new_run_id
from nerbeam.store.storage import Storage
from nerbeam.text.normalize import strip_diacritics
from nerbeam.web.browser.access import Access
from nerbeam.web.browser.app import create_app
from nerbeam.web.browser.following import Follower

from .stored import fill_folder

_ROUNDS = 5
# The commonest person, and one whose few stories are spread over as many parts.
_PEOPLE = """
SELECT arg_max((identity_id, name), story_count), min((identity_id, name)) FILTER (story_count = 40)
FROM identities WHERE label = 'PER'
"""
_LISTED = """
SELECT identity_id, name FROM identities WHERE label = 'PER' AND story_count > 0
ORDER BY identity_id LIMIT 1000
"""
_WEEKS = """
SELECT date_trunc('week', published)::DATE, count(DISTINCT story_id) FROM named
WHERE identity_id = ? GROUP BY ALL
"""


def _processor_seconds() -> float:
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


def measure(name: str, work: Callable[[], object], rounds: int = _ROUNDS) -> None:
    """Prints the median of the rounds, by the clock and in processor time over all threads."""
    waits, costs = [], []
    for _ in range(rounds):
        started, spent = time.perf_counter(), _processor_seconds()
        work()
        waits.append(time.perf_counter() - started)
        costs.append(_processor_seconds() - spent)
    spread = f"{min(waits):.2f} to {max(waits):.2f}"
    print(f"{name:<44}{median(waits):>6.2f} s ({spread}){median(costs):>8.2f} CPU s", flush=True)


def _rewrite_as_a_night_does(folder: Path) -> None:
    """The identities and the last part get new files, with the same rows."""
    with open_for_writing(Storage(), str(folder)) as tables, tables.commit(new_run_id()) as change:
        for key in [*change.keys("identities"), change.keys("links")[-1]]:
            change.rewrite(key, lambda rows: rows)


def main(folder: Path, cache: Path) -> None:
    def command(*args: str) -> Callable[[], object]:
        whole = [sys.executable, "-m", "nerbeam", *args]
        return partial(subprocess.run, whole, check=True, capture_output=True)

    def page(address: str) -> None:
        assert client.get(address).status_code == 200

    def edit(form: dict[str, str]) -> None:
        assert client.post("/edit", data=form).status_code == 303

    with nerbeam.open(folder) as tables:
        listed = tables.duckdb.execute(_LISTED).fetchall()
        ((common, rare),) = tables.duckdb.execute(_PEOPLE).fetchall()
        weeks = partial(tables.duckdb.execute, _WEEKS, [common[0]])
        measure("SQL on the tables: stories by week alone", lambda: weeks().fetchall(), 3)
    people = {"the commonest person": common, "a person of 40 stories": rare}

    measure("first show, which builds the index", command("show", str(folder), common[1]), 1)
    print(f"the index: {sum(each.stat().st_size for each in cache.rglob('*.duckdb')) >> 20} MB")
    _rewrite_as_a_night_does(folder)
    measure("first show after a night", command("show", str(folder), common[1]), 1)
    measure("show: the candidates for a part of a name", command("show", str(folder), "van on"))
    for who, (_, name) in people.items():
        measure(f"show: {who}", command("show", str(folder), name))
    names = cache / "list.csv"
    names.write_text("\n".join(["name", *(strip_diacritics(name).upper() for _, name in listed)]))
    screening = command("screen", str(folder), str(names), "--output", str(cache / "hits.xlsx"))
    measure("screen: 1,000 names", screening, 1)

    with closing(Follower(Storage(), str(folder))) as follower:
        client = create_app(follower, Access("token")).test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = "Bearer token"
        for what, typed in {"a whole name": rare[1], "a part": "van on", "none": "zz"}.items():
            measure(f"search page: {what}", partial(page, f"/search?q={typed}"))
        for who, (identity_id, _) in people.items():
            measure(f"profile page: {who}", partial(page, f"/identity/{identity_id}"))
        for address in ("/", "/events", "/events?type=adverse", "/offices", "/doubts", "/runs"):
            measure(f"page {address}", partial(page, address))
        merge = {"action": "merge", "name": listed[0][0], "to": listed[1][0]}
        measure("an accepted doubt", partial(edit, merge), 1)
        measure("its undoing", partial(edit, {"undo": Correction(**merge).key}), 1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the made-up mentions; reused if it exists")
    args = parser.parse_args()
    if not args.folder.exists():
        print("stored:", fill_folder(args.folder, 10_000_000))
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NERBEAM_CACHE"] = cache
        main(args.folder, Path(cache))
