import logging
import os

import pytest
from hypothesis import HealthCheck, settings

from nerbeam.commands.cli import main
from nerbeam.models.checkpoints import find_checkpoint
from nerbeam.models.loading import choose_models
from nerbeam.text.errors import UsageError
from nerbeam.text.records import Article, Document
from nerbeam.transforms.settings import Tagging
from nerbeam.transforms.shards import Shard
from nerbeam.transforms.tagging import extract
from tests import scripted

# Tests run side by side, and torch's idle threads would otherwise spin on the others' cores.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slowest folders go first, so that no worker is left with one of them at the end."""
    items.sort(key=lambda item: item.path.parent.name not in ("pipeline", "store"))


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("NERBEAM_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture
def model(tmp_path):
    return scripted.save(tmp_path / "model")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def nerbeam(caplog):
    caplog.set_level(logging.INFO, "nerbeam")
    return lambda *args: main([*map(str, args)])


@pytest.fixture
def run(nerbeam, model, out):
    """`nerbeam run` with the scripted tagger."""

    def run(*args, output=out, model=model):
        return nerbeam("run", *args, "--output", output, "--model", model)

    return run


@pytest.fixture(scope="session")
def tag_with():
    def tag_with(model, text, **settings):
        tagging = Tagging(models=choose_models([str(model)]), **settings)
        (article,) = extract(Shard(articles=[Article(Document(text=text))]), tagging).articles
        assert article.error is None
        return article.mentions

    return tag_with


@pytest.fixture(scope="session")
def bert_ner():
    try:
        find_checkpoint("dslim/bert-base-NER")
    except UsageError:
        pytest.skip("dslim/bert-base-NER cannot be downloaded here")
    return "dslim/bert-base-NER"
