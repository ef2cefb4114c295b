"""Each kind of edit, and its undoing."""

import codecs
import io
import re
import shutil
import signal
from functools import partial

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

from nerbeam.knowledge.corrections import Correction, read_corrections
from nerbeam.knowledge.corrections.editing import with_row, without_line
from nerbeam.store.folder import open_for_writing
from nerbeam.store.storage import Storage
from tests.browsing.news import article
from tests.helpers import by_content, start, write_jsonl

NAMESAKES = [
    article("vi-5", "03-06", "Ông Lê Văn Hùng dạy đàn bầu ở Huế."),
    article("vi-6", "03-07", "Công an đã bắt Lê Văn Hùng, người dạy đàn."),
]


def workbook():
    book = openpyxl.Workbook()
    for row in (["Our fixes"], ["name", "action"], ["Lão", "drop"]):
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Our fixes;\r\n\r\nName;Action;Why\r\nLão;drop;a title".encode("utf-8-sig")),
        ("a.tsv", codecs.BOM_UTF16_LE + "action\tname\ndrop\tLão\n".encode("utf-16-le")),
        ("a.xlsx", workbook()),
    ],
    ids=["semicolons", "utf-16", "workbook"],
)
def test_a_row_joins_the_file_as_its_editor_saved_it(tmp_path, name, content):
    path, row = tmp_path / name, Correction("rename", '=Sao; "Mai"', "ORG", "Sao Mai")
    path.write_bytes(with_row(name, content, row))
    found = read_corrections(path)
    assert found.rows == [Correction("drop", "Lão"), row]
    path.write_bytes(without_line(name, path.read_bytes(), found.lines[row]))
    assert read_corrections(path).rows == found.rows[:1]


def test_a_refused_edit_changes_nothing(client_of, out):
    client = client_of(out)
    assert (
        client.post("/edit", data={"action": "merge", "name": "a" * 32, "to": "b" * 32}).status_code
        == 400
    )
    with open_for_writing(Storage(), str(out)):
        assert client.post("/edit", data={"action": "drop", "name": "Orla"}).status_code == 409
    assert read_corrections(out / "corrections.csv").rows == []
    elsewhere = {"action": "drop", "name": "Orla", "back": "//news.example//x"}
    assert client.post("/edit", data=elsewhere).location.startswith("/edits?")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
@pytest.mark.parametrize("width", [1280, 360])
def test_in_a_browser(run, out, tmp_path, width):
    assert run(write_jsonl(tmp_path / "more.jsonl", NAMESAKES), "--skip-words") == 0
    before = by_content(out)
    with start("browse", out, "--port", 0) as server, sync_playwright() as playwright:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": width, "height": 800})
            page.set_default_timeout(40_000)
            page.goto(address)
            go_through_edits(page, partial(assert_holds, out, before))
            browser.close()
        finally:
            server.send_signal(signal.SIGINT)
    assert read_corrections(out / "corrections.csv").rows == []


def assert_holds(out, content):
    assert by_content(out) == content


def go_through_edits(page, check_undone):
    def open_profile(name):
        page.get_by_role("searchbox").fill(name)
        page.keyboard.press("Enter")
        page.locator(".results h3 a").first.click()
        page.wait_for_url("**/identity/*")

    def edit(button, shown):
        """`shown` is the part of the page that must change, and change back."""
        text = page.locator(shown).all_inner_texts()
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        button.click()
        page.wait_for_url("**saved=*")
        assert page.locator(shown).all_inner_texts() != text
        page.get_by_role("status").get_by_role("button", name="Undo").click()
        expect(page.get_by_role("status")).to_have_text("Undone.", timeout=40_000)
        check_undone()

    for answer in ("Accept", "Decline"):
        page.get_by_role("link", name="Doubts").click()
        expect(page.locator(".doubts > li").first.locator(".passage")).to_have_count(2)
        edit(page.get_by_role("button", name=answer).first, ".doubts > li")

    open_profile("orla venn")
    edit(
        page.locator("#career details[open]").get_by_role("button", name="Wrong"), "#career .event"
    )
    edit(page.get_by_role("button", name="Somebody else").first, ".standfirst")
    open_profile("nguyen thi man")
    edit(page.locator("#quotes").get_by_role("button", name="Wrong"), "#quotes")
    page.get_by_label("The last day").fill("2026-02-20")
    edit(page.get_by_role("button", name="Ended then"), "#career .tag")
    edit(page.locator("#career").get_by_role("button", name="Wrong"), "#career")
    page.get_by_role("link", name="Same as…").click()
    page.get_by_label("Another name").fill("le van hung")
    page.get_by_role("button", name="Find").click()
    page.wait_for_url("**q=le*")
    edit(page.get_by_role("button", name="The same").first, "#names")
