import pytest

from nerbeam.pipeline.planning import feeds
from tests.feed_server import FeedServer
from tests.helpers import column, every_byte, last_summary, rows, start, wait_for


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with FeedServer() as server:
        server.items = [1, 2]
        yield server


def test_a_feed_rolls_and_is_asked_only_for_changes(run, server, out, caplog, capsys):
    address = server.address.replace("//", "//reader:hunter2@") + "?key=opensesame"
    assert run(address) == run(address) == 0
    server.items = [2, 3]
    assert run(address) == 0
    assert column(out, "documents", "doc_id") == [f"item-10000{number}" for number in (1, 2, 3)]
    assert server.requests == [("/feed.rss?key=opensesame", status) for status in (200, 304, 200)]
    server.fault = lambda: (500, {})
    assert run(address) == 3
    said = every_byte(out) + caplog.text + "".join(capsys.readouterr())
    assert "is down" in said
    assert "hunter2" not in said and "opensesame" not in said


def test_one_feed_of_a_list_is_down_and_is_left_alone(run, server, tmp_path, out):
    with FeedServer() as busy:
        busy.fault = lambda: (503, {"Retry-After": "600"})
        outlines = "".join(f'<outline xmlUrl="{each.address}"/>' for each in (server, busy))
        (tmp_path / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
        for _ in range(2):
            assert run(tmp_path / "feeds.opml") == 0
            assert f"the feed {busy.address} is down" in last_summary(out)["warnings"][0]
        assert (len(busy.requests), len(rows(out, "documents"))) == (1, 2)


def test_limits_and_redirects(server, monkeypatch):
    def poll():
        return feeds.poll_feeds([server.address], {})[0]

    answers = iter([(301, {"Location": "/moved.rss"}), None])
    server.fault = lambda: next(answers, None)
    assert poll().content == server.content()
    monkeypatch.setattr(feeds, "MOST_BYTES", 100)
    assert "larger than" in poll().fault
    server.fault = lambda: (302, {"Location": "/feed.rss"})
    assert "TooManyRedirects" in poll().fault


def test_a_watcher_is_a_service(nerbeam, server, model, tmp_path, out):
    def stored(table, name):
        try:
            return set(column(out, table, name))
        except OSError:
            return set()

    fixes = tmp_path / "fixes.csv"
    fixes.write_text("action,name,label,to\n")
    flags = ["--model", model, "--watch", "--poll", 0.3, "--corrections", fixes, "--skip-words"]
    process = start("run", server.address, "--output", out, *flags)
    try:
        wait_for(lambda: "Orla Venn" in stored("identities", "name"))
        assert nerbeam("forget", out, "--doc-id", "item-100001") == nerbeam("resolve", out) == 0
        server.items = [1, 2, 3]
        wait_for(lambda: stored("documents", "doc_id") == {"item-100002", "item-100003"})
        fixes.write_text("action,name,label,to\nrename,Orla Venn,PER,Orla M. Venn\n")
        wait_for(lambda: "Orla M. Venn" in stored("identities", "name"))
    finally:
        process.terminate()
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 0, errors
