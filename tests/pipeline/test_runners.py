"""However the work is spread, and wherever the files lie, the rows are the same."""

import shutil
import signal
import subprocess
import sys
from unittest.mock import Mock

import apache_beam as beam
import pytest

from nerbeam.pipeline.beam_options import BeamChoice, parse_beam_flags, run_pipeline
from nerbeam.pipeline.planning import plan
from nerbeam.pipeline.running import executors, hashing
from tests.helpers import (
    ENV,
    ROOT,
    articles,
    free_port,
    gold_document,
    last_summary,
    rows,
    snapshot,
    wait_for,
    write_jsonl,
)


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


def test_the_portable_runner(run, news, model, out, expected, tmp_path):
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

    command[len(alone) + 3 :] = [ROOT / "examples/stream.py", tmp_path / "inbox"]
    subprocess.run([*map(str, command)], env=ENV, check=True, capture_output=True, timeout=300)
    assert run(tmp_path / "inbox", output=tmp_path / "streamed") == 0
    assert len(rows(tmp_path / "streamed", "documents")) == 2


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


def test_a_clusters_job_does_not_grow_with_the_files(run, tmp_path, out, monkeypatch):
    def run_wave(choice, build):
        build(pipeline := beam.Pipeline())
        sizes.append(pipeline.to_runner_api().ByteSize())
        run_pipeline(BeamChoice(), build)

    sizes = []
    monkeypatch.setattr(executors, "run_pipeline", run_wave)
    for count in (2, 300):
        for number in range(count):
            write_jsonl(tmp_path / f"{count}/{number}.jsonl", articles(1, f"{count}-{number}"))
        flags = ["--runner=PortableRunner", "--skip-words"]
        assert run(tmp_path / str(count), *flags, output=tmp_path / f"out{count}") == 0
    assert sizes[1] < 1.05 * sizes[0]


def test_ctrl_c_cancels_the_job_before_its_server_stops(monkeypatch):
    def start(_pipeline):
        signal.signal(signal.SIGINT, server.stop)  # as Beam's `StopOnExitJobServer` does
        return job

    server = Mock()
    job = Mock(
        client=None, **{"wait_until_finish.side_effect": lambda: signal.raise_signal(signal.SIGINT)}
    )
    monkeypatch.setattr(beam.Pipeline, "run", start)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        run_pipeline(BeamChoice(runner="PortableRunner"), lambda _: None)
    signal.signal(signal.SIGINT, previous)
    assert (job.cancel.call_count, server.stop.call_count) == (1, 0)


def test_a_cluster_that_is_given_gpus_must_use_them():
    flags = ["--runner=PortableRunner", "--resource_hints=accelerator=type:nvidia-l4;count:1"]
    assert [parse_beam_flags(flags[:count]).asks_for_gpus for count in (1, 2)] == [False, True]
