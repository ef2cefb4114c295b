import re
import shutil
import signal
import socket
from urllib.parse import urldefrag

import pytest
from lxml import html
from playwright.sync_api import expect, sync_playwright

from tests.browsing.news import MARKUP, named
from tests.helpers import start


def files_of(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_every_kind_of_link_leads_to_a_page_where_text_stays_text(client_of, archive):
    before, client = files_of(archive), client_of(archive)
    waiting, seen, kinds, shown = ["/", f"/search?q=venn {MARKUP}"], set(), set(), ""
    while waiting:
        address = waiting.pop()
        response = client.get(address)
        assert response.status_code == 200, address
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        if address.startswith("/static"):
            continue
        assert response.headers["Cache-Control"] == "no-store"
        page = html.fromstring(response.text)
        assert not page.xpath("//img | //*[@onerror]")
        shown += page.text_content()
        for element, _, link, _ in page.iterlinks():
            link = urldefrag(link).url
            if element.get("method") == "post":
                continue
            if not link.startswith("/"):
                assert not link or (element.tag == "a" and link.startswith("https://"))
                continue
            # Every profile and article is opened, and one of each kind of list.
            is_list = "/stories" in link or link.startswith("/?")
            kind = re.sub(r"[0-9a-f]{32}|=[^&]*", "", link) if is_list else link.split("?")[0]
            if kind not in seen:
                seen.add(kind)
                waiting.append(link)
                kinds.add(link.split("?")[0].split("/")[1])
    assert kinds == {
        "",
        "search",
        "identity",
        "article",
        *"doubts runs static events office offices edits".split(),
    }
    assert f"{MARKUP} Venn flies" in shown
    assert "Quillon & Sons" in shown
    assert files_of(archive) == before


def test_only_its_own_host_names_are_answered(client_of, archive):
    client = client_of(archive)
    for host in ("localhost:8765", "127.0.0.1:9000"):
        assert client.get("/", headers={"Host": host}).status_code == 200
    for host in ("news.example", "localhost.news.example", "127.0.0.1.news.example:8765"):
        for address in ("/", "/search?q=venn", "/static/style.css", "/nothing"):
            response = client.get(address, headers={"Host": host})
            assert (response.status_code, response.mimetype) == (400, "text/plain")
    assert client.post("/").status_code == 405


def test_odd_addresses_get_an_answer(client_of, archive, index):
    client, stories = client_of(archive), f"/identity/{named(index, 'venn').identity_id}/stories"
    statuses = {
        "/?from=yesterday": 400,
        "/?from=0001-01-01&to=9999-12-31": 200,
        "/?from=2026-03-07&to=0001-01-02&lang='&label='": 200,
        "/search": 200,
        "/search?q=%00%ff": 200,
        f"{stories}?page=x": 200,
        f"{stories}?with=nobody": 404,
        f"/runs?page={10**30}": 200,
        f"/events?page={10**30}&name=%00": 200,
        "/office/none": 404,
        "/runs/..": 404,
        "/runs/%00": 404,
        "/identity/nobody": 404,
        "/article/'": 404,
    }
    assert {each: client.get(each).status_code for each in statuses} == statuses


def test_a_folder_without_articles_has_pages(run, client_of, tmp_path):
    (tmp_path / "none.jsonl").touch()
    run(tmp_path / "none.jsonl", output=tmp_path / "empty")
    client = client_of(tmp_path / "empty")
    for address in ("/", "/search?q=venn", "/doubts", "/runs", "/events", "/offices", "/edits"):
        assert client.get(address).status_code == 200


def test_the_front_page_and_the_search_explain_themselves(client_of, archive):
    def text(address, **options):
        return " ".join(
            html.fromstring(client_of(archive, **options).get(address).text).text_content().split()
        )

    assert "11 stories, of all dates" in text("/?from=&to=")
    assert "Orla Venn" in text("/?label=per&period=All")
    assert "in the 20 days before" in text("/?from=2026-03-01")
    assert "in the 7 days before" in text("/?from=2026-02-10&to=2026-02-12")
    assert "0 stories" in text("/?from=2026-03-05&to=2026-03-05", zone="Pacific/Honolulu")
    assert "1 name under others" in text("/search?q=hanoi&label=PER")
    assert "Harbourline Freight (former)" in text("/search?q=venn")


def test_a_busy_port_is_a_clear_error(nerbeam, archive, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert nerbeam("browse", archive, "--port", taken.getsockname()[1]) == 2
    assert "give another --port" in capsys.readouterr().err


@pytest.fixture
def address(archive):
    with start("browse", archive, "--port", 0) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_from_a_search_to_a_profile_to_the_article(address):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 700})
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))

        def arrive_at(heading):
            expect(page.locator("h1")).to_have_text(heading, timeout=30_000)
            page.wait_for_load_state()
            assert page.evaluate("document.documentElement.scrollWidth") <= 360

        page.goto(address)
        arrive_at("In the news")
        page.get_by_role("searchbox").fill("nguyen thi man")
        page.keyboard.press("Enter")
        arrive_at("nguyen thi man")
        page.get_by_role("link", name="Nguyễn Thị Mận").click()
        arrive_at("Nguyễn Thị Mận")
        expect(page.locator("#weeks .chart a")).to_have_count(2)
        expect(page.locator("#career")).to_contain_text("Giám đốc, Công ty Gốm Sao Mai")
        page.locator("#quotes .cite a").click()
        arrive_at("Nhà máy gốm mới")
        expect(page.locator("article q")).to_contain_text("hai trăm thợ gốm")
        expect(page.locator("q:has(:target)")).to_be_in_viewport()

        page.get_by_role("link", name="In the news").click()
        page.get_by_label("Language").select_option("vi")
        page.get_by_role("button", name="People").click()
        page.wait_for_url("**label=PER*lang=vi")
        page.go_back()
        expect(page.get_by_label("Language")).to_have_value("")
        page.evaluate("document.documentElement.style.fontSize = '200%'")
        arrive_at("In the news")
        page.get_by_role("link", name="Skip to Rising").press("Enter")
        expect(page.locator("#rising")).to_be_focused()
        assert all(each.startswith(address.partition("?")[0]) for each in requests)
        assert complaints == []
        browser.close()
