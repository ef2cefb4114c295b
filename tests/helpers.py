import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq

ROOT = Path(__file__).parent.parent
TABLES = ["documents", "sentences", "mentions", "entities", "rejects", "posts", "quotes", "events"]
KEYS = {"documents": "doc_key", "mentions": "mention_id", "entities": "entity_id"}
KEYS |= {
    "identities": "identity_id",
    "links": "mention_id",
    "posts": "post_id",
    "quotes": "quote_id",
    "events": "event_id",
    "stories": "doc_key",
    "tenures": "tenure_id",
}
ENV = os.environ | {
    "PYTHONPATH": os.pathsep.join([str(ROOT), *filter(None, [os.getenv("PYTHONPATH")])])
}


def write_jsonl(path, records):
    """Strings are texts."""
    path.parent.mkdir(parents=True, exist_ok=True)
    records = [{"text": each} if isinstance(each, str) else each for each in records]
    path.write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records))
    return path


def articles(count, prefix="a"):
    return [
        {"id": f"{prefix}{n}", "lang": "en", "text": f"Orla Venn saw {n} ships in Lisbon. {prefix}"}
        | {"date": "2026-03-02"}
        for n in range(count)
    ]


def rows(output, table):
    return pq.read_table(output / table).to_pylist()


def column(output, table, name):
    return sorted(row[name] for row in rows(output, table))


def snapshot(output):
    """Every public row, without what names the run, or depends on the order of the nights."""
    unnamed = {"run_id": None, "tenure_id": None}
    return {table: sorted(repr(row | unnamed) for row in rows(output, table)) for table in TABLES}


def by_content(output):
    """The tables, with what each id stands for in its place. Ids depend on the order of nights."""
    tables = {table: rows(output, table) for table in {*TABLES, *KEYS} - {"rejects"}}
    meant = {row["doc_key"]: (row["doc_id"], row["text"]) for row in tables["documents"]}
    for row in tables["mentions"]:
        meant[row["mention_id"]] = (
            meant[row["doc_key"]],
            row["field"],
            row["start_char"],
            row["label"],
        )
    for table, key, member in [
        ("stories", "story_id", "doc_key"),
        ("links", "identity_id", "mention_id"),
    ]:
        groups = {}
        for row in tables[table]:
            groups.setdefault(row[key], []).append(meant[row[member]])
        meant |= {own: min(members) for own, members in groups.items() if own}
    tables["identities"] = [row for row in tables["identities"] if row["name"]]
    meant |= {
        row["tenure_id"]: (meant[row["identity_id"]], row["office"]) for row in tables["tenures"]
    }
    unnamed = """run_id first_run_id source position config_id sense_id post_id quote_id event_id
    office_id word_starts word_ends""".split()
    return {
        table: sorted(
            repr(
                {
                    k: meant.get(v, v) if isinstance(v, str) else v
                    for k, v in row.items()
                    if k not in unnamed
                }
            )
            for row in own
        )
        for table, own in tables.items()
    }


def every_byte(folder):
    """All that the folder holds, with Parquet decompressed."""
    return "".join(
        str(pq.read_table(path).to_pylist()) if path.suffix == ".parquet" else path.read_text()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    )


def apply_changes(rows, path):
    """Applies an export in JSON Lines to rows by table and key, as a knowledge base would."""
    for op, table, row in (json.loads(line).values() for line in path.read_text().splitlines()):
        if op == "upsert":
            rows[table, row[KEYS[table]]] = row
            continue
        [(column, value)] = row.items()
        for name, each in list(rows.items()):
            if table in (name[0], "documents") and each.get(column) == value:
                del rows[name]
    return rows


def sql_blocks(page):
    return re.findall(r"```sql\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)


def last_summary(output):
    return json.loads(max((output / "runs").glob("*/summary.json")).read_text())


def start(*args, **options):
    command = [sys.executable, "-m", "tests.scripted", *map(str, args)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # Under `pytest &`, children would inherit the shell's deafness to Ctrl-C.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(command, env=ENV, **{"preexec_fn": hear} | pipes | options)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def gold_document(marked, **fields):
    """From text such as `[Lan|PER] ở [Đại học [Huế|LOC]|ORG]`."""
    text, entities, opened = "", [], []
    for part in re.split(r"(\[|\|\w+\])", marked):
        if part == "[":
            opened.append(len(text))
        elif part.startswith("|"):
            entities.append({"start": opened.pop(), "end": len(text), "label": part[1:-1]})
        else:
            text += part
    return {"text": text, "entities": entities, **fields}
