import glob
import json
import os
import shutil
import subprocess
import tempfile

import psycopg
import pytest
import rdflib

from nerbeam.store.folder import open_for_writing
from nerbeam.store.ids import new_run_id
from nerbeam.store.storage import Storage
from tests import scripted
from tests.helpers import (
    KEYS,
    apply_changes,
    free_port,
    last_summary,
    snapshot,
    sql_blocks,
    write_jsonl,
)

HOSTILE = "x'); DROP TABLE mentions; --\" . <urn:a> <urn:b> \\N\t\n\u2028"


WIKIDATA = "http://www.wikidata.org/entity/"
SPEECH = 'Thủ tướng Lê Văn Mộc nói: "Chúng tôi sẽ xây cầu."'
REPLY = 'Tổng thống Orla Venn nói: "Tôi rất vui được đến đây."'


def article(doc_id, text, **fields):
    return {
        "id": doc_id,
        "lang": "vi",
        "date": "2024-03-02",
        "outlet": "Báo Sáng",
        "text": text,
        **fields,
    }


@pytest.fixture
def nights(run, nerbeam, tmp_path, out):
    """Yields after each night the flags that export its changes."""
    names = scripted.NAMES | {"LOC": ["Huế", "Vinh", "thành phố Huế"], "ORG": ["O'Neil \\ Co"]}
    model, news = scripted.save(tmp_path / "own", names), tmp_path / "news"

    def night(output=out):
        flags = ["--on-duplicate", "latest", "--skip-words", "--patterns", "all"]
        assert run(news, *flags, model=model, output=output) == 0
        return ["--since", last_summary(output)["run_id"]]

    def nights():
        first = [article("a", "Lan đến Huế."), article("b", f"{SPEECH} Mộc ở Vinh có 5%.")]
        write_jsonl(
            news / "1.jsonl", [*first, article(HOSTILE, "O'Neil \\ Co", title=HOSTILE + "\0")]
        )
        since = night()
        yield []
        write_jsonl(
            news / "2.jsonl", [article("c", "Orla Venn ở thành phố Huế."), article("a", "Huế.")]
        )
        earlier, since = since, night()
        yield earlier
        assert nerbeam("forget", out, "--doc-id", "b") == 0
        write_jsonl(news / "2.jsonl", [article("c", f"{REPLY} Ở Huế."), article("a", "Huế.")])
        night()
        yield since
        since = ["--since", last_summary(out)["run_id"]]
        fixes = tmp_path / "fixes.csv"
        fixes.write_text("action,name,label,to\nlink,Orla Venn,PER,Q42\ndrop,Huế,LOC,\n")
        assert nerbeam("resolve", out, "--corrections", fixes) == 0
        earlier, since = since, night()
        yield earlier
        fixes.write_text("action,name,label,to\ndrop,Orla Venn,PER,\n")
        night()
        yield since
        write_jsonl(news / "1.jsonl", [article(HOSTILE, "O'Neil \\ Co", title=HOSTILE + "\0")])
        night(tmp_path / "single")
        assert snapshot(out)["entities"] == snapshot(tmp_path / "single")["entities"]

    return nights()


@pytest.fixture(scope="module")
def postgres():
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default="")
    if not found:
        pytest.skip("PostgreSQL's server is not installed")
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def call(program, *args):
            command = [f"{os.path.dirname(found)}/{program}", "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        call("initdb", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        call("pg_ctl", "start", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        url = f"postgresql://test@127.0.0.1:{port}/postgres"
        query(url, "CREATE PUBLICATION everything FOR ALL TABLES")  # as replication has it
        yield url
        call("pg_ctl", "stop", "-m", "immediate")


def query(url, statement):
    with psycopg.connect(url) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def dump(url, schema):
    return {
        table: query(url, f"SELECT * FROM {schema}.{table} ORDER BY {key}")
        for table, key in KEYS.items()
    }


def test_postgres_by_deltas_equals_a_full_load(nerbeam, nights, postgres, out):
    def export(schema, *flags):
        assert nerbeam("export", out, "--to", postgres, "--schema", schema, *flags) == 0
        return dump(postgres, schema)

    for number, since in enumerate(nights):
        assert export("nightly", *since) == export("nightly", *since) == export("whole")
        if number != 1:  # a night is missed
            assert export("gappy", *since) == dump(postgres, "whole")
    documents = query(postgres, "SELECT doc_id, title FROM nightly.documents ORDER BY 1")
    assert documents == [("a", None), ("c", None), (HOSTILE.strip(), HOSTILE + "\ufffd")]
    names = query(postgres, "SELECT name FROM nightly.entities ORDER BY 1")
    assert names == [("Huế",), ("O'Neil \\ Co",), ("Orla Venn",)]


def test_a_delta_fills_the_tables_that_the_first_release_lacked(nerbeam, nights, postgres, out):
    def export(schema, *flags):
        assert nerbeam("export", out, "--to", postgres, "--schema", schema, *flags) == 0
        return dump(postgres, schema)

    export("old", *next(nights))
    query(
        postgres,
        """DROP TABLE old.identities, old.links, old.posts, old.quotes;
        DROP TABLE old.stories, old.events, old.tenures;
        ALTER TABLE old.nerbeam_export DROP tables, DROP with_text;
        UPDATE old.nerbeam_export SET format_version = 1""",
    )
    assert export("old", *next(nights)) == export("new")


def test_a_failed_export_changes_nothing(nerbeam, nights, postgres, out, capsys):
    flags = ["export", out, "--to", postgres, "--schema", "failing"]
    assert nerbeam(*flags, *next(nights)) == 0
    before = dump(postgres, "failing")
    query(postgres, "ALTER TABLE failing.entities ADD CHECK (name <> 'Orla Venn')")
    assert nerbeam(*flags, *next(nights)) == 1
    assert "PostgreSQL is unchanged" in capsys.readouterr().err
    assert dump(postgres, "failing") == before
    query(postgres, "CREATE TABLE public.entities (mine text)")
    assert nerbeam(*flags[:-1], "public") == 2


def test_json_lines_by_deltas_equal_a_full_load(nerbeam, nights, out, tmp_path):
    def apply(tables, *flags):
        assert nerbeam("export", out, "--to", tmp_path / "kb.jsonl", "--tables=all", *flags) == 0
        return apply_changes(tables, tmp_path / "kb.jsonl")

    nightly, statements = {}, []
    for since in nights:
        assert apply(nightly, *since) == apply({})
        posts = [row["title"] for (table, _), row in nightly.items() if table == "posts"]
        speakers = [row["speaker_mention_id"] for key, row in nightly.items() if key[0] == "quotes"]
        statements.append((*posts, *map(bool, speakers)))
    assert statements == [
        *[("Thủ tướng", True)] * 2,
        *[("Tổng thống", True)] * 2,
        (False,),
    ]
    assert apply({}, "--since", last_summary(out)["run_id"]) == {}


def test_json_lines_have_every_table_unless_fewer_are_asked_for(nerbeam, nights, out, tmp_path):
    def tables(*flags):
        assert nerbeam("export", out, "--to", tmp_path / "kb.jsonl", *flags) == 0
        lines = (tmp_path / "kb.jsonl").read_text().splitlines()
        return {json.loads(line)["table"] for line in lines}

    next(nights)
    every = {"documents", "mentions", "entities", "identities", "links", "posts", "quotes"}
    assert tables() >= every and "sentences" not in tables()
    assert tables("--tables", "Posts,quotes", "links") == {"posts", "quotes", "links"}
    assert tables("--with-text") == tables() | {"sentences"}


def test_postgres_keeps_text_up_once_it_has_it(nerbeam, nights, postgres, out):
    def export(*flags):
        assert nerbeam("export", out, "--to", postgres, "--schema", "texts", *flags) == 0

    def sentences():
        return [text for (text,) in query(postgres, "SELECT text FROM texts.sentences")]

    export(*next(nights))
    export(*next(nights), "--with-text")
    assert SPEECH in sentences()
    export(*next(nights))
    assert REPLY in sentences() and SPEECH not in sentences()
    in_schema = f"{postgres}?options=-csearch_path%3Dtexts"
    query(in_schema, sql_blocks("queries")[1])
    (by_outlet,) = sql_blocks("export")
    assert query(in_schema, by_outlet) == [("Báo Sáng", 2, "Huế.")]


def test_triples_by_deltas_equal_a_full_load(nerbeam, nights, out, tmp_path):
    nightly, items = rdflib.Graph(), []
    for since in nights:
        for name, flags in (("delta", since), ("whole", [])):
            assert nerbeam("export", out, "--to", tmp_path / f"{name}.nt", *flags) == 0
        if since:
            nightly.update((tmp_path / "delta.delete.ru").read_text())
        nightly.parse(tmp_path / "delta.nt")
        assert set(nightly) == set(rdflib.Graph().parse(tmp_path / "whole.nt"))
        items.append(rdflib.URIRef(f"{WIKIDATA}Q42") in nightly.objects(None, rdflib.OWL.sameAs))
    assert items == [False, False, False, True, False]
    assert (None, rdflib.RDF.type, rdflib.URIRef("urn:nerbeam:Quote")) in nightly
    assert rdflib.Literal(HOSTILE + "\0") in set(nightly.objects())
    sources = nightly.query(
        """SELECT ?id { ?entity skos:prefLabel "Huế" . ?mention <urn:nerbeam:entity> ?entity ;
        prov:wasDerivedFrom/<urn:nerbeam:doc_id> ?id }"""
    )
    assert sorted(str(doc_id) for (doc_id,) in sources) == ["a", "c"]


@pytest.mark.parametrize(
    "flags", ["kb.csv", "kb.nt --since yesterday", "kb.nt --with-text", "kb.jsonl --tables people"]
)
def test_wrong_calls(nerbeam, nights, out, flags):
    next(nights)
    assert nerbeam("export", out, "--to", *flags.split()) == 2


def test_an_export_during_a_run_does_not_claim_that_run(nerbeam, nights, out, tmp_path, capsys):
    next(nights)
    with open_for_writing(Storage(), str(out)) as folder, folder.commit(new_run_id()):
        pass
    assert nerbeam("export", out, "--to", tmp_path / "kb.jsonl") == 0
    assert capsys.readouterr().out.endswith(f"up to run {last_summary(out)['run_id']}\n")
