"""Models and other files that lie in an object store or on the hub."""

import json
import shutil
from fnmatch import fnmatch

import huggingface_hub
import pytest

from nerbeam.models import loading
from nerbeam.models.checkpoints import find_checkpoint
from nerbeam.models.loading import choose_models, load_tagger
from nerbeam.models.tagger import Runtime
from nerbeam.store.storage import Storage
from nerbeam.store.storage.copies import local_copy
from nerbeam.text.errors import UsageError
from nerbeam.transforms.settings import Tagging
from tests import scripted
from tests.helpers import column, last_summary, write_jsonl
from tests.models import tiny
from tests.store import buckets

OLD, NEW = "a" * 40, "b" * 40


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with buckets.bucket("s3", tmp_path_factory.mktemp("bucket")) as found:
        yield found.s3(), *found.flags


def test_a_remote_file_is_downloaded_again_only_when_it_has_changed(s3, monkeypatch):
    client, flag = s3
    storage, url = Storage((flag,)), "s3://bucket/copied/names.csv"
    with pytest.raises(FileNotFoundError):
        local_copy(storage, url)
    for content in (b"one", b"two"):  # the same size, and very likely the same second
        client.put_object(Bucket="bucket", Key="copied/names.csv", Body=content)
        assert local_copy(storage, url).read_bytes() == content
    settled = local_copy(storage, url)
    client.put_object(Bucket="bucket", Key="copied/names.csv", Body=b"three")
    changed = local_copy(storage, url)
    assert (settled.read_bytes(), changed.read_bytes()) == (b"two", b"three")
    monkeypatch.setattr(Storage, "open", None)
    assert local_copy(storage, url) == changed
    assert changed.name == "names.csv"


def test_workers_load_a_model_and_a_gazetteer_from_s3(run, s3, tmp_path, out, capsys):
    client, flag = s3
    model = scripted.save(tmp_path / "uploaded")
    for path in model.iterdir():
        client.upload_file(str(path), "bucket", f"models/v=1/{path.name}")
    client.put_object(Bucket="bucket", Key="models/v=1/checkpoint-9/names.json", Body=b"{}")
    client.put_object(Bucket="bucket", Key="models/names.csv", Body=b"name,label\nZed Mills,ORG\n")
    news = write_jsonl(tmp_path / "a.jsonl", ["Orla Venn has sold Zed Mills."])
    flags = [flag, "--gazetteer", "s3://bucket/models/names.csv", "--workers", 2]

    assert run(news, *flags, model="s3://bucket/models/v=2") == 2
    assert "s3://bucket/models/v=2: no model files" in capsys.readouterr().err
    assert run(news, *flags, model="s3://bucket/models/v=1/") == 0
    assert column(out, "mentions", "text") == ["Orla Venn", "Zed Mills"]
    local = choose_models([str(model)])["en"]
    assert last_summary(out)["models"]["en"]["digest"] == local.digest


class Hub:
    """Stands in for `snapshot_download`, and fills a cache that has the real layout."""

    def __init__(self, root, monkeypatch):
        self.root, self.monkeypatch = root, monkeypatch
        self.refs, self.online = {"main": OLD, "refs/pr/1": NEW}, True
        tiny.save(root / OLD)
        tiny.save(root / NEW, tags=["O", "B-ORG", "I-ORG"])
        monkeypatch.setattr(huggingface_hub, "snapshot_download", self.download)
        self.move_to("driver")

    def move_to(self, machine):
        self.cache = self.root / machine / "models--acme--ner"
        self.monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", self.cache.parent)
        loading._load.cache_clear()

    def download(self, repository, *, revision, allow_patterns, ignore_patterns):
        if not self.online:
            raise ConnectionError
        revision = revision or "main"
        commit = self.refs.get(revision, revision)
        files = [*(self.root / commit).iterdir()]
        folder = self.cache / "snapshots" / commit
        folder.mkdir(parents=True, exist_ok=True)
        if revision != commit:
            (self.cache / "refs" / revision).parent.mkdir(parents=True, exist_ok=True)
            (self.cache / "refs" / revision).write_text(commit)
        for path in files:
            if any(fnmatch(path.name, pattern) for pattern in allow_patterns):
                shutil.copy(path, folder)
        return str(folder)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    return Hub(tmp_path, monkeypatch)


def test_a_worker_loads_the_drivers_commit_after_the_branch_has_moved(hub):
    spec = choose_models(["acme/ner"])["en"]
    (hub.root / OLD / "results.json").write_text("{}")  # which the driver's cache does not hold
    hub.refs["main"] = NEW
    hub.move_to("worker")
    assert load_tagger(spec, Runtime(device="cpu", precision="fp32"))._tags == tiny.TAGS


def test_a_revision_can_be_named_and_only_the_files_count_for_the_config_id(hub):
    def tagging(name):
        return Tagging(models=choose_models([name]))

    same = [tagging(name) for name in ("acme/ner", f"acme/ner@{OLD}", str(hub.root / OLD))]
    assert same[0].result_settings() == same[1].result_settings() == same[2].result_settings()
    assert tagging("en=acme/ner@refs/pr/1").model_identities()["en"]["revision"] == NEW
    with pytest.raises(UsageError, match="acme/ner@v9: no such folder, and not available"):
        tagging("acme/ner@v9")
    hub.online = False
    assert tagging("acme/ner") == same[0]


@pytest.mark.parametrize("lost", ["tokenizer.json", "model-2.safetensors"])
def test_a_cache_that_lacks_files_is_completed_from_the_same_commit(hub, lost):
    shards = {"a": "model.safetensors", "b": "model-2.safetensors"}
    (hub.root / OLD / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    (hub.root / OLD / shards["b"]).touch()
    folder = find_checkpoint("acme/ner")
    (folder / lost).unlink()
    hub.refs["main"], hub.online = NEW, False
    with pytest.raises(UsageError, match="its cached copy lacks files"):
        find_checkpoint("acme/ner")
    hub.online = True
    assert find_checkpoint("acme/ner") == folder
    assert (folder / lost).exists()
