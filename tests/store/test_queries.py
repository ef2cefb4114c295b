"""The manual's SQL, and the first release's, on a folder of today."""

import re
import shutil
import subprocess
import sys

import duckdb
import pytest

from nerbeam.commands.cli import main
from nerbeam.knowledge.corrections import read_corrections
from nerbeam.knowledge.corrections.rules import ACTIONS
from nerbeam.store.schemas import PUBLIC_TABLES, SCHEMAS
from nerbeam.store.views import VIEWS
from tests import scripted
from tests.helpers import ENV, ROOT, rows, sql_blocks, write_jsonl

RELEASED = ROOT / "tests/store/version_1"
MEETING = "Orla Venn gặp Lê Văn Mộc ở Hà Nội."
NEWS = [
    {"lang": "vi", "text": f"{MEETING} Mộc sẽ sang Mỹ.\nTrần Mận"},
    {"lang": "vi", "text": f"{MEETING} Mộc sẽ sang Mỹ.\nTheo VnExpress"},
    {"lang": "vi", "text": "Mưa ở quận Ba Đình và tỉnh Hà Nam.", "lead": "Hoa Kỳ giúp Hà Nội."},
    {"lang": "en", "text": "It rained in the United States."},
]
NAMES = {
    "PER": ["Orla Venn", "Lê Văn Mộc", "Mộc", "Trần Mận"],
    "LOC": ["Hà Nội", "Mỹ", "Hoa Kỳ", "United States", "quận Ba Đình", "tỉnh Hà Nam"],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries")
    dated = [each | {"date": f"2024-03-0{day}"} for day, each in enumerate(NEWS, 1)]
    news, model = write_jsonl(folder / "a.jsonl", dated), scripted.save(folder / "model", NAMES)
    flags = ["--output", folder / "out", "--model", model, "--skip-words"]
    assert main(["run", *map(str, [news, *flags])]) == 0
    return folder


def results(folder, blocks, monkeypatch):
    """The rows of each block that ends in a query."""
    monkeypatch.chdir(folder)
    connection = duckdb.connect()
    found = (connection.sql(block).to_arrow_table() for block in blocks)
    tables = [each.to_pylist() for each in found if each.column_names != ["Count"]]
    return [[tuple(row.values()) for row in table] for table in tables]


def released_queries():
    return (RELEASED / "queries.sql").read_text().split("\n\n")


def test_the_documented_queries(folder, monkeypatch):
    found = results(folder, sql_blocks("queries"), monkeypatch)
    top, spellings, pairs, sentences, provinces, watched, bylines, now, then, charged = found
    assert top == [("Lê Văn Mộc", 1, 4), ("Orla Venn", 1, 2)]
    assert spellings == [("vi", "Mỹ", 2), ("vi", "Hoa Kỳ", 1), ("en", "United States", 1)]
    assert pairs == [("Lê Văn Mộc", "Orla Venn", 1)]
    assert [row[-1] for row in sentences] == ["Hoa Kỳ giúp Hà Nội.", MEETING, MEETING]
    assert provinces == [("Hà Nội", 2), ("Ninh Bình", 1)]
    assert [row[1] for row in watched] == ["a.jsonl:3", "a.jsonl:2", "a.jsonl:1"]
    assert bylines == [("Trần Mận", 1)]
    assert now == then == charged == []


def test_the_documented_views_are_those_of_the_python_interface():
    declared = (f"CREATE VIEW {name} AS\n{select};\n" for name, select in VIEWS.items())
    assert sql_blocks("queries")[1] == "\n".join(declared)


def test_the_first_releases_queries(folder, monkeypatch):
    top, pairs, sentences = results(folder, released_queries(), monkeypatch)
    assert top == [("Lê Văn Mộc", 2, 4), ("Orla Venn", 2, 2), ("Trần Mận", 1, 1)]
    assert pairs[0] == ("Lê Văn Mộc", "Orla Venn", 2)
    assert [row[-1] for row in sentences[1:]] == [MEETING, MEETING]


def test_a_version_1_folder_gains_identities_with_no_model(tmp_path, monkeypatch):
    out = shutil.copytree(RELEASED / "folder", tmp_path / "out")
    before = [*map(sorted, results(tmp_path, released_queries(), monkeypatch))]
    program = (
        "import sys; from nerbeam.commands.cli import main; status = main(['resolve', 'out']); "
        "sys.exit(status or ' '.join({'torch', 'onnxruntime'} & {*sys.modules}) or 0)"
    )
    subprocess.run([sys.executable, "-c", program], env=ENV, check=True, capture_output=True)
    names = [row["mention_id"] for row in rows(out, "mentions") if row["origin"] != "pattern"]
    assert sorted(row["mention_id"] for row in rows(out, "links")) == sorted(names)
    known = {row["identity_id"]: row for row in rows(out, "identities")}
    assert any(known[row["identity_id"]]["kb_id"] for row in rows(out, "links"))
    top, _, sentences = map(sorted, results(tmp_path, released_queries(), monkeypatch))
    # A short name now counts under its full one.
    assert sum(row[2] for row in top) == sum(row[2] for row in before[0])
    assert set(sentences) >= set(before[2])


@pytest.mark.parametrize("table", PUBLIC_TABLES)
def test_every_column_is_documented(table):
    section = (ROOT / "docs/tables.md").read_text().split(f"\n## {table}\n")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \| (.*?) \|", section, re.MULTILINE)
    documented = {
        name: kind.endswith("?") for names, kind in cells for name in re.findall(r"\w+", names)
    }
    assert documented == {field.name: field.nullable for field in SCHEMAS[table]}


def test_the_documented_corrections_have_every_action(tmp_path):
    (example,) = re.findall(r"```csv\n(.*?)```", (ROOT / "docs/corrections.md").read_text(), re.S)
    (tmp_path / "example.csv").write_text(example)
    assert {row.action for row in read_corrections(tmp_path / "example.csv").rows} == {*ACTIONS}
