"""The store on S3 and on Google Cloud Storage."""

import io
import itertools
import os
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nerbeam.store import lock, retention
from nerbeam.store.folder import Folder, open_for_writing
from nerbeam.store.snapshot import open_for_reading
from nerbeam.store.staging import Staging
from nerbeam.text.errors import NerbeamError
from tests.helpers import ENV, articles, by_content, start, write_jsonl
from tests.store import buckets
from tests.store.test_readers import replace_source


@pytest.fixture(scope="module", params=["s3", "gs"])
def server(request, tmp_path_factory):
    with buckets.bucket(request.param, tmp_path_factory.mktemp("bucket")) as found:
        yield found


@pytest.fixture
def bucket(server):
    yield server
    server.relay.fault = lambda *_: None


def kill_at(pattern, process, method, path):
    if re.search(pattern, path):
        process.kill()


def test_nights_with_kills_and_a_takedown(run, nerbeam, model, bucket, tmp_path, caplog, capsys):
    records = [*articles(4), {"id": "gone", "lang": "en", "text": "Lan hid a zither."}]
    news, out = f"{bucket.url}/news", f"{bucket.url}/nights"
    bucket.storage.write(f"{news}/a.jsonl", write_jsonl(tmp_path / "a.jsonl", records).read_bytes())
    bucket.storage.write(f"{news}/empty.jsonl", b"")
    # The first dies among the staged files, and the second while it publishes a commit.
    for fatal in (r"_staging.*\.mentions\b", r"part000001\.parquet"):
        process = start(
            "run", news, "--output", out, "--model", model, "--skip-words", *bucket.flags
        )
        bucket.relay.fault = partial(kill_at, fatal, process)
        process.communicate(timeout=200)
        assert process.returncode == -9
    bucket.relay.fault = lambda *_: None
    assert run(f"{news}/*.jsonl", "--skip-words", *bucket.flags, output=out) == 0
    assert nerbeam("forget", out, "--doc-id", "gone", *bucket.flags) == 0
    assert run(write_jsonl(tmp_path / "a.jsonl", records[:4]), output=tmp_path / "clean") == 0
    assert by_content(bucket.download("nights", tmp_path / "copy")) == by_content(
        tmp_path / "clean"
    )
    if bucket.flags:
        versions = bucket.s3().list_object_versions(Bucket="bucket", Prefix="nights/")["Versions"]
        assert all(each["IsLatest"] or "/_leases/" in each["Key"] for each in versions)
    else:
        assert "keeps deleted files, so the text can be restored until" in caplog.text
    assert nerbeam("show", out, "orla venn", *bucket.flags) == 0
    assert "ships in Lisbon" in capsys.readouterr().out


def test_the_driver_and_the_workers_are_in_different_zones(model, bucket, tmp_path):
    pq.write_table(
        pa.Table.from_pylist(articles(3000)),
        content := io.BytesIO(),
        row_group_size=1500,
        compression="none",
    )
    bucket.storage.write(f"{bucket.url}/zones/a.parquet", content.getvalue())
    program = (
        "import os, sys, time; time.tzset(); time.localtime(); from tests.scripted import main\n"
        "os.environ['TZ'] = 'America/Lima'; sys.exit(main(sys.argv[1:]))"
    )
    flags = ["--output", tmp_path / "out", "--model", model, "--workers", "2", *bucket.flags]
    command = [sys.executable, "-c", program, "run", f"{bucket.url}/zones", "--skip-words", *flags]
    result = subprocess.run(
        command, env=ENV | {"TZ": "Australia/Sydney"}, capture_output=True, text=True
    )
    assert (result.returncode, "changed or moved" in result.stderr) == (0, False), result.stderr
    assert pq.read_table(tmp_path / "out/documents").num_rows == 3000


def test_a_file_is_known_by_its_version(bucket):
    path = f"{bucket.url}/versions/a"
    bucket.storage.write(path, b"one")
    assert bucket.storage.files(f"{bucket.url}/versions") == [first := bucket.storage.info(path)]
    bucket.storage.write(path, b"two")
    assert bucket.storage.info(path).stamp != first.stamp
    assert bucket.storage.info(f"{path}-none") is None
    with pytest.raises(FileExistsError):
        bucket.storage.write_if_absent(path, b"three")
    bucket.storage.write_if_absent(path, b"two")  # our own write, whose answer was lost


def test_a_body_that_breaks_off_and_a_busy_service_are_retried(bucket):
    path, content = f"{bucket.url}/retried/a", os.urandom(300_000)
    faults = iter([409 if bucket.flags else 503])
    bucket.relay.fault = lambda method, _: next(faults, None) if method != "GET" else None
    bucket.storage.write_if_absent(path, content)
    cuts = iter(["cut"])
    bucket.relay.fault = lambda method, own: (
        next(cuts, None) if method == "GET" and (bucket.flags or "alt=media" in own) else None
    )
    assert bucket.storage.read(path) == content
    assert next(itertools.chain(faults, cuts), None) is None


def test_a_thousand_staged_files_are_cleared_in_batches(bucket, monkeypatch):
    staging = Staging(bucket.storage, f"{bucket.url}/many")
    for number in range(1000 if not bucket.flags else 100):
        bucket.storage.write(f"{staging.folder}/{number}.{'json' if number % 9 else 'links'}", b"")
    bucket.relay.requests.clear()
    staging.clear()
    assert len(bucket.relay.requests) <= 30
    assert bucket.storage.files(staging.folder) == []


def test_two_writers(bucket, monkeypatch):
    root = f"{bucket.url}/leased"
    bucket.storage.write(f"{root}/_leases/another-machine", b"held")
    with pytest.raises(lock.FolderBusy), open_for_writing(bucket.storage, root):
        pass
    monkeypatch.setattr(lock, "LEASE_SECONDS", 0)
    with open_for_writing(bucket.storage, root) as stalled:
        heedless = Folder(bucket.storage, root, check_lock=lambda: None)
        with open_for_writing(bucket.storage, root) as successor, successor.commit("a"):
            pass
        for each in (stalled, heedless):
            with pytest.raises(NerbeamError, match="this one was stalled"), each.commit("b"):
                pass


def test_a_snapshot_stays_for_an_hour(bucket, monkeypatch):
    root = f"{bucket.url}/kept"
    with open_for_writing(bucket.storage, root) as folder:
        replace_source(folder, 0)
        old = open_for_reading(bucket.storage, root)
        replace_source(folder, 1)
        assert old.read("documents")["text"][0].as_py() == "Lan 0"
        monkeypatch.setattr(retention, "REMOTE_SECONDS", 0)
        replace_source(folder, 2)
    with pytest.raises(FileNotFoundError):
        old.read("documents")


def test_a_locked_version_is_reported_with_its_end(bucket):
    if not bucket.flags:
        pytest.skip("only S3 has object locks here")
    until = datetime.now(UTC) + timedelta(days=3)
    locked = {"ObjectLockMode": "COMPLIANCE", "ObjectLockRetainUntilDate": until}
    bucket.s3().put_object(Bucket="bucket", Key="locked/a", Body=b"zither", **locked)
    bucket.storage.write(f"{bucket.url}/locked/a", b"")
    assert f"until {until:%Y-%m-%d}" in bucket.storage.erase_old_versions(f"{bucket.url}/locked")
