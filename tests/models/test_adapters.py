"""Adapters, on a tiny base. The ones that ship need a base that the tests do not download."""

import json

import pytest

from nerbeam.models.checkpoints import BUNDLED_FOLDERS
from nerbeam.models.info import ADAPTER, read_model_info
from nerbeam.pipeline.running.executors import worker_count
from tests.helpers import write_jsonl
from tests.models import tiny
from tests.pipeline.test_loop import TRUTH


def test_an_adapter_learns_and_runs_on_every_path(nerbeam, tmp_path, capsys):
    def f1(*flags, status=0):
        assert nerbeam("evaluate", gold, "--model", model, "--output", scores, *flags) == status
        return json.loads((scores / "metrics.json").read_text())["f1"]

    gold, scores, model = (
        write_jsonl(tmp_path / "a.jsonl", TRUTH),
        tmp_path / "out",
        tmp_path / "own",
    )
    base = tiny.save(tmp_path / "base")
    flags = ["--epochs", 25, "--learning-rate", 0.01, "--batch-pieces", 256, "--device", "cpu"]
    assert nerbeam("train", gold, "--adapter", "--base", base, *flags, "--output", model) == 0
    assert [each.name for each in model.glob("*.safetensors")] == [ADAPTER]
    assert min(f1("--precision", "fp32"), f1("--precision", "int8")) > 0.8
    (base / "config.json").write_text((base / "config.json").read_text() + " ")
    f1(status=2)
    assert "has changed since training" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["large", "open"])
def test_a_shipped_adapter_is_small_and_pins_its_base(name):
    assert sum(each.stat().st_size for each in BUNDLED_FOLDERS[name].iterdir()) < 10e6
    assert len(read_model_info(BUNDLED_FOLDERS[name]).base.partition("@")[2]) == 40


def test_workers_are_chosen_by_work_cores_and_memory():
    gigabyte = 1 << 30
    assert worker_count(1000, 8, 64 * gigabyte, gigabyte) == 1
    assert worker_count(gigabyte, 8, 64 * gigabyte, gigabyte) == 8
    assert worker_count(gigabyte, 8, 16 * gigabyte, 4 * gigabyte) == 2
