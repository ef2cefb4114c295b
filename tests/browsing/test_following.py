"""The pages and the cached index keep in step with nights, corrections and takedowns."""

import threading

import duckdb
import pytest
from lxml import html

from nerbeam.pipeline.running import attempts
from nerbeam.queries import cache
from nerbeam.store.storage import Storage
from nerbeam.web.browser import following
from tests.browsing.news import article
from tests.helpers import rows, write_jsonl


@pytest.fixture(autouse=True)
def cached(private_cache, tmp_path, monkeypatch):
    """Lists the index files."""
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(following, "_PATIENCE_SECONDS", 120)
    return lambda: [*(tmp_path / "cache").rglob("*.duckdb*")]


def content(path):
    with duckdb.connect() as sql:
        sql.execute(f"ATTACH '{path}' AS kept (READ_ONLY); USE kept")
        tables = sql.sql("SHOW TABLES").fetchall()
        return {name: sorted(map(repr, sql.table(name).fetchall())) for (name,) in tables}


def text_at(client, address):
    return " ".join(html.fromstring(client.get(address).text).text_content().split())


def key_of(out, table, key, **stated):
    return next(row[key] for row in rows(out, table) if stated.items() <= row.items())


def test_pages_go_on_while_a_night_is_indexed(run, client_of, out, tmp_path, cached, monkeypatch):
    client, may_build, build = client_of(out), threading.Event(), cache.build_index
    venn = f"/identity/{key_of(out, 'identities', 'identity_id', name='Orla Venn')}"
    monkeypatch.setattr(cache, "build_index", lambda *args: may_build.wait(60) and build(*args))
    monkeypatch.setattr(following, "_PATIENCE_SECONDS", 0)
    night = [article("en-5", "03-09", "Orla Venn sailed home.")]
    assert run(write_jsonl(tmp_path / "night.jsonl", night)) == 0
    # The night replaced the last part, whose old files the server still reads.
    assert "3 stories" in (before := text_at(client, venn))
    assert "flew to Lisbon" in before
    may_build.set()
    while "sailed home" not in (after := text_at(client, venn)):
        assert after == before
    assert "4 stories" in after

    (renewed,) = cached()
    from_the_earlier = content(renewed)
    renewed.unlink()
    client_of(out)
    assert content(*cached()) == from_the_earlier


@pytest.mark.parametrize("is_another_user", [False, True])
def test_a_takedown_leaves_every_page_and_the_index(
    nerbeam, client_of, out, cached, monkeypatch, is_another_user
):
    client = client_of(out)
    monkeypatch.setattr(following, "_PATIENCE_SECONDS", 0)
    addresses = [
        f"/article/{key_of(out, 'documents', 'doc_key', doc_id='en-secret')}",
        f"/identity/{key_of(out, 'identities', 'identity_id', name='Zita Zither')}",
        f"/identity/{key_of(out, 'identities', 'identity_id', kb_id='Q597')}",
        f"/runs/{max((out / 'runs').iterdir()).name}",
        *("/", "/search?q=zita"),
    ]
    assert [each for each in addresses if "Zither" not in text_at(client, each)] == []
    indexed = repr(content(*cached()))
    assert "Zither" in indexed
    assert "xylophone" not in indexed
    if is_another_user:
        monkeypatch.setattr(cache, "discard_index", lambda _: None)
    assert nerbeam("forget", out, "--doc-id", "en-secret") == 0
    assert len(cached()) == is_another_user
    assert not any("Zither" in text_at(client, each) for each in [*addresses, "/doubts", "/runs"])
    assert [client.get(each).status_code for each in addresses] == [404, 404, *[200] * 4]
    assert "zither" not in repr(content(*cached())).lower()
    assert "There are none now" not in text_at(client, "/doubts")


def test_an_old_address_leads_on(nerbeam, client_of, out, tmp_path):
    client = client_of(out)
    old = [
        f"/identity/{key_of(out, 'identities', 'identity_id', name=name)}"
        for name in ("Lê Văn Hùng", "Lê Văn Hưng")
    ]
    lines = ["action,name,label,to", "merge,Lê Văn Hưng,PER,Lê Văn Hùng"]
    (tmp_path / "c.csv").write_text("\n".join([*lines, "drop,Ruth Kiprel,PER,"]))
    assert nerbeam("resolve", out, "--corrections", tmp_path / "c.csv") == 0
    assert text_at(client, old[0]) == text_at(client, old[1])
    assert "2 stories" in text_at(client, old[0])
    met = client.get(f"/article/{key_of(out, 'documents', 'doc_key', doc_id='en-4')}").text
    assert html.fromstring(met).xpath("//article//a/text()") == ["Orla Venn", "Hanoi"]


def test_every_night_leaves_a_row(nerbeam, run, client_of, out, tmp_path, monkeypatch):
    def results():
        return html.fromstring(client.get("/runs").text).xpath(
            "//small[contains(@class, 'tag')]/text()"
        )

    client = client_of(out)
    assert (run(tmp_path / "missing.jsonl"), nerbeam("resolve", out)) == (2, 0)
    with attempts.attempt(Storage(), str(out), "run"):
        assert results() == ["running", "done", "failed", "done", "done"]
        monkeypatch.setattr(attempts, "_MISSED_BEATS", 0)
        assert results()[0] == "killed"
    assert "no such file" in text_at(client, "/runs")


def test_a_report_lists_its_rejects_also_after_a_takedown(nerbeam, run, out, tmp_path):
    night = [{"id": "blank", "text": ""}, {"id": "french", "text": "Bonjour", "lang": "fr"}]
    assert run(write_jsonl(tmp_path / "night.jsonl", night)) == 3
    assert nerbeam("forget", out, "--doc-id", "french") == 0
    report = html.fromstring(max(out.glob("runs/*/report.html")).read_text())
    assert report.xpath("//p[@class='alert']/a/@href") == ["#rejects"]
    listed = report.get_element_by_id("rejects")
    assert [*map(str, listed.xpath(".//td/text()"))][1:3] == ["blank", "the text is empty"]
    assert len(listed.xpath(".//tbody/tr")) == 2


def test_a_damaged_index_is_built_again(nerbeam, archive, cached):
    assert nerbeam("show", archive, "venn") == 0
    (path,) = cached()
    path.write_bytes(path.read_bytes()[:5000])
    assert nerbeam("show", archive, "venn") == 0
