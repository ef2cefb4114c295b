import shutil
from contextlib import closing

import pytest

from nerbeam.commands.cli import main
from nerbeam.queries.index import Index
from nerbeam.store.snapshot import open_for_reading
from nerbeam.store.storage import Storage
from nerbeam.web.browser.access import Access
from nerbeam.web.browser.app import create_app
from nerbeam.web.browser.following import Follower
from tests import scripted
from tests.browsing.news import NAMES, NIGHTS, TOKEN
from tests.helpers import write_jsonl


@pytest.fixture
def model(tmp_path):
    return scripted.save(tmp_path / "model", NAMES)


@pytest.fixture(scope="package")
def archive(tmp_path_factory):
    """An output folder that tests only read. Each night is a part, in small row groups."""
    home = tmp_path_factory.mktemp("browsing")
    model, out = scripted.save(home / "model", NAMES), home / "editor's [archive]"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NERBEAM_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
        patch.setattr("nerbeam.store.parts.SMALL_PART_BYTES", 0)
        patch.setattr("nerbeam.store.parquet._ROW_GROUP_ROWS", 3)
        for number, night in enumerate(NIGHTS):
            path = write_jsonl(home / f"{number}.jsonl", night)
            flags = ["--output", str(out), "--model", str(model), "--skip-words"]
            assert main(["run", str(path), *flags]) == 0
    return out


@pytest.fixture
def out(archive, tmp_path):
    """A copy of the archive, to change."""
    return shutil.copytree(archive, tmp_path / "out")


@pytest.fixture
def index(archive):
    with (
        closing(open_for_reading(Storage(), str(archive))) as snapshot,
        closing(Index(snapshot)) as index,
    ):
        yield index


@pytest.fixture
def client_of():
    followers = []

    def client_of(folder, token=TOKEN, may_edit=True, zone=None):
        followers.append(Follower(Storage(), str(folder), zone))
        client = create_app(followers[-1], Access(TOKEN, may_edit)).test_client()
        if token:
            client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        return client

    yield client_of
    for each in followers:
        each.close()
