"""The README's commands and the manual's Python run as they are written."""

import re
import shlex

import pytest

from nerbeam.web.browser import serving
from tests.feed_server import FeedServer
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)


def test_the_demo_the_readme_and_every_python_example(nerbeam, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    demo = re.findall(r"^\t\$\(BIN\)/nerbeam (.*)", (ROOT / "Makefile").read_text(), re.M)
    assert [nerbeam(*shlex.split(line)) for line in demo] == [0, 0, 0, 0]
    (shown,) = blocks(PAGES[0], "text")
    assert set(shown.splitlines()) <= set(capsys.readouterr().out.splitlines())

    monkeypatch.chdir(tmp_path / "out")
    monkeypatch.setattr(serving, "serve", lambda *_, **__: None)
    typed = "".join(blocks(PAGES[0], "sh")).replace("path/to/news", "../examples/articles")
    with FeedServer() as server:
        server.items = [1]
        typed = re.sub(r"https://\S+ (.*) --watch .*", rf"{server.address} \1", typed)
        for line in re.findall(r"^nerbeam (.*)", typed, re.M):
            assert nerbeam(*shlex.split(line, comments=True)) == 0, line
    for page in PAGES:
        for program in blocks(page, "python"):
            capsys.readouterr()
            exec(compile(program, page.name, "exec"), {})
            assert capsys.readouterr().out.strip(), program


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("models/*/README.md")], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        name, _, anchor = target.partition("#")
        other = page.parent / name if name else page
        assert other.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", other.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
