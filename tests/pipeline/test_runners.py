"""However the work is spread, and wherever the files lie, the rows are the same."""

import io
import shutil
import subprocess
import sys
from unittest.mock import Mock, patch

import apache_beam as beam
import boto3
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from moto.server import ThreadedMotoServer

from nerbeam.pipeline.beam_options import BeamChoice, parse_beam_flags, run_pipeline
from nerbeam.pipeline.planning import plan
from nerbeam.pipeline.running import executors, hashing
from nerbeam.store import lock, retention
from nerbeam.store.folder import open_for_writing
from nerbeam.store.snapshot import open_for_reading
from nerbeam.store.storage import Storage
from nerbeam.text.errors import NerbeamError
from tests.helpers import (
    ENV,
    TABLES,
    articles,
    free_port,
    gold_document,
    last_summary,
    rows,
    snapshot,
    wait_for,
    write_jsonl,
)
from tests.store.test_readers import replace_source


@pytest.fixture
def news(tmp_path, monkeypatch):
    """Several units, with a reject, and one document that kills the first worker to meet it."""
    monkeypatch.setattr(plan, "UNIT_BYTES", 1500)
    write_jsonl(tmp_path / "news/large.jsonl", [*articles(60), "", "Lan will DIE in Vinh"])
    write_jsonl(tmp_path / "news/small.jsonl", articles(3, "b"))
    return tmp_path / "news"


@pytest.fixture
def expected(run, news, model, tmp_path):
    (model / "died").touch()
    assert run(news, "--runner=DirectRunner", output=tmp_path / "clean") == 3
    (model / "loads.log").unlink(missing_ok=True)
    return snapshot(tmp_path / "clean")


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    program = [sys.executable, "-m", "dask"]
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [
        [*program, "scheduler", *quiet, "--port", str(port)],
        *[[*program, "worker", address, *quiet, "--nthreads", "1"]] * 2,
    ]
    folder = tmp_path_factory.mktemp("dask")
    with (folder / "log").open("w") as log:
        processes = [subprocess.Popen(each, env=ENV, cwd=folder, stderr=log) for each in commands]
    try:
        wait_for(lambda: (folder / "log").read_text().count("Registered to") == 2)
        yield ["--runner=DaskRunner", f"--dask_client_address={address}"]
    finally:
        for process in processes[::-1]:
            process.terminate()
            process.wait()


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("where", ["local", "dask"])
def test_two_workers(request, run, news, model, out, expected, where, killed):
    flags = request.getfixturevalue("dask") if where == "dask" else ["--workers", 2]
    if killed:
        (model / "died").unlink()
    assert run(news, *flags) == 3
    assert (model / "died").exists()
    assert snapshot(out) == expected
    assert len(set((model / "loads.log").read_text().split())) >= 2


def test_the_portable_runner(news, model, out, expected, tmp_path):
    """Beam's job server listens on every interface, so it gets a network of only loopback."""
    alone = [
        "unshare",
        "--map-root-user",
        "--net",
        "sh",
        "-c",
        'ip link set lo up && exec "$@"',
        "-",
    ]
    if not shutil.which("unshare") or subprocess.run([*alone, "true"]).returncode:
        pytest.skip("needs network namespaces and `ip`")
    gold = write_jsonl(tmp_path / "gold.jsonl", [gold_document("[Lan|PER] left", lang="en")])
    flags = ["--output", out, "--model", model, "--gold", gold]
    command = [*alone, sys.executable, "-m", "tests.pipeline.portable", "run", news, *flags]
    result = subprocess.run(
        [*map(str, command)], env=ENV, capture_output=True, text=True, timeout=300
    )
    assert result.returncode == 3, result.stderr[-3000:]
    assert snapshot(out) == expected
    assert last_summary(out)["evaluation"]["f1"] == 1
    driver = result.stdout.split()[0]
    assert driver not in (model / "loads.log").read_text().split()


def test_each_wave_is_committed_when_it_ends(run, tmp_path, out, monkeypatch):
    def run_wave(choice, build):
        committed.append(len(rows(out, "documents")))
        run_pipeline(BeamChoice(), build)

    committed = []
    monkeypatch.setattr(executors, "run_pipeline", run_wave)
    monkeypatch.setattr(plan, "UNIT_BYTES", 100)
    for number in range(5):
        write_jsonl(tmp_path / f"in/{number}.jsonl", articles(1, str(number)))
    assert run(tmp_path / "in", "--runner=PortableRunner", "--wave-units", 2) == 0
    assert (committed, len(rows(out, "documents"))) == ([0, 2, 4], 5)


def test_a_wave_stops_its_flink_job_server(monkeypatch):
    server = Mock(**{"start.return_value": None})
    monkeypatch.setattr(
        "apache_beam.runners.portability.flink_runner.FlinkJarJobServer", lambda _: server
    )
    monkeypatch.setattr("signal.signal", Mock())
    flink = parse_beam_flags(["--runner=FlinkRunner", "--environment_type=DOCKER"])
    with pytest.raises(AttributeError):  # the stand-in takes no job
        run_pipeline(flink, lambda pipeline: pipeline | beam.Impulse())
    assert (server.start.call_count, server.stop.call_count) == (1, 1)


def test_counts_are_beam_metrics(run, tmp_path, monkeypatch):
    def run_and_keep(self, *args, real=beam.Pipeline.run, **options):
        results.append(real(self, *args, **options))
        return results[-1]

    results = []
    monkeypatch.setattr(beam.Pipeline, "run", run_and_keep)
    run(write_jsonl(tmp_path / "a.jsonl", [*articles(2), ""]))
    counters = results[-1].metrics().query()["counters"]
    counts = {each.key.metric.name: each.committed for each in counters}
    assert [counts[name] for name in ("documents", "mentions", "rejects")] == [2, 4, 1]


def test_workers_hash_the_inputs(run, news, out, expected, monkeypatch):
    monkeypatch.setattr(hashing, "DRIVER_BYTES", 0)
    monkeypatch.setattr(hashing, "scan_files", None)
    assert run(news, "--workers", 2) == 3
    assert snapshot(out) == expected


def test_work_that_kills_every_worker_fails_and_does_not_hang(run, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("nerbeam.pipeline.running.executors._DEATHS_PER_UNIT", 2)
    assert run(write_jsonl(tmp_path / "a.jsonl", ["It is FATAL"]), "--workers", 2) == 1
    assert "2 workers died on the work that starts with a.jsonl" in capsys.readouterr().err


@pytest.fixture
def s3(monkeypatch):
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "dummy")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    server = ThreadedMotoServer("127.0.0.1", free_port(), verbose=False)
    server.start()
    endpoint = "http://{}:{}".format(*server.get_host_and_port())
    client = boto3.client("s3", endpoint_url=endpoint)
    client.create_bucket(Bucket="bucket")
    yield client, f"--s3_endpoint_url={endpoint}"
    server.stop()


def test_s3(run, nerbeam, news, expected, s3, tmp_path, capsys):
    client, flag = s3

    def download():
        def keys(table):
            return client.list_objects_v2(Bucket="bucket", Prefix=f"out/{table}/")["Contents"]

        def read(key):
            body = client.get_object(Bucket="bucket", Key=key["Key"])["Body"]
            return pq.read_table(io.BytesIO(body.read()))

        for table in TABLES:
            pq.write_table(pa.concat_tables(map(read, keys(table))), tmp_path / table)
        return snapshot(tmp_path)

    for path in news.iterdir():
        client.upload_file(str(path), "bucket", f"news/{path.name}")
    client.put_object(Bucket="bucket", Key="news/empty.jsonl", Body=b"")
    assert run("s3://bucket/news", flag, output="s3://bucket/out") == 3
    assert download() == expected
    assert run("s3://bucket/news/*.jsonl", flag, output="s3://bucket/out") == 0
    assert "Sources: 3 unchanged" in capsys.readouterr().out
    assert nerbeam("forget", "s3://bucket/out", "--doc-id", "b0", flag) == 0
    assert len(download()["documents"]) == len(expected["documents"]) - 1
    client.put_object(Bucket="bucket", Key="kb.csv", Body=b"name,label,id\nOrla Venn,PER,staff-7\n")
    assert nerbeam("resolve", "s3://bucket/out", "--kb", "s3://bucket/kb.csv", flag) == 0
    capsys.readouterr()
    assert nerbeam("show", "s3://bucket/out", "orla venn", flag) == 0
    shown = capsys.readouterr().out
    assert "ships in Lisbon" in shown and "staff-7" in shown


def test_an_s3_lease_refuses_a_second_writer_until_it_lapses(s3, monkeypatch):
    client, flag = s3
    storage, root = Storage((flag,)), "s3://bucket/leased"
    client.put_object(Bucket="bucket", Key="leased/_leases/another-machine", Body=b"held")
    with pytest.raises(lock.FolderBusy), open_for_writing(storage, root):
        pass
    monkeypatch.setattr(lock, "LEASE_SECONDS", 0)
    with open_for_writing(storage, root) as stalled:
        with open_for_writing(storage, root) as successor:
            assert successor.manifest.number == 1
        with (
            pytest.raises(NerbeamError, match="over while this one was stalled"),
            stalled.commit("x"),
        ):
            pass


def test_s3_writes(s3):
    client, flag = s3
    storage, path = Storage((flag,)), "s3://bucket/plain/empty"
    storage.write(path, b"")
    # The ETag of a multipart upload has a dash, and AWS refuses one that has no parts.
    assert "-" not in client.head_object(Bucket="bucket", Key="plain/empty")["ETag"]
    with pytest.raises(FileExistsError):
        storage.write_if_absent(path, b"second")
    assert storage.read(path) == b""
    with patch("boto3.session.Session", side_effect=AssertionError("a second client")):
        assert [each.size for each in Storage((flag,)).files("s3://bucket/plain")] == [0]


def test_an_s3_snapshot_stays_for_an_hour(s3, monkeypatch):
    storage, root = Storage((s3[1],)), "s3://bucket/kept"
    with open_for_writing(storage, root) as folder:
        replace_source(folder, 0)
        old = open_for_reading(storage, root)
        replace_source(folder, 1)
        assert old.read("documents")["text"][0].as_py() == "Lan 0"
        monkeypatch.setattr(retention, "REMOTE_SECONDS", 0)
        replace_source(folder, 2)
    with pytest.raises(FileNotFoundError):
        old.read("documents")
