import itertools

import numpy as np
import pytest
import transformers
from safetensors.numpy import load_file

from nerbeam.evaluation.confidence import calibration_error
from nerbeam.models.decoding.calibration import calibrated, fit_calibration
from nerbeam.models.training import loop
from nerbeam.models.training.student import Student
from nerbeam.text.records import Span
from tests.helpers import gold_document, write_jsonl
from tests.models import tiny
from tests.models.test_encoders import CUDA


def gold(person, place, nested=False):
    text = f"{person} saw {place} Club" if nested else f"we met {person} near {place}"
    spans = [(person, "PER"), (place, "LOC"), *([(f"{place} Club", "ORG")] if nested else [])]
    entities = [
        {"start": text.index(name), "end": text.index(name) + len(name), "label": label}
        for name, label in spans
    ]
    return {"text": text, "lang": "en", "entities": entities}


@pytest.fixture
def train(nerbeam, tmp_path):
    combinations = itertools.product(["Orla Venn", "Bo", "Ida"], ["Hue", "Vinh"], [False, True])
    data = write_jsonl(tmp_path / "gold.jsonl", [gold(*each) for each in combinations] * 2)
    base = tiny.save(tmp_path / "base")

    def train(name, *flags, epochs=2):
        settings = ["--epochs", epochs, "--learning-rate", 0.01, "--batch-pieces", 128]
        output = ["--output", tmp_path / name, "--base", base, "--device", "cpu"]
        return nerbeam("train", data, "--arch", "transformer", *settings, *output, *flags)

    return train


def test_it_learns_nested_names_and_transformers_loads_the_result(
    train, tmp_path, tag_with, capsys
):
    assert train("model", "--dev", tmp_path / "gold.jsonl", epochs=25) == 0
    assert "F1 1.0000" in capsys.readouterr().out
    mentions = tag_with(tmp_path / "model", "Orla Venn saw Vinh Club")
    assert [(each.text, each.label, each.parent) for each in mentions] == [
        ("Orla Venn", "PER", None),
        ("Vinh Club", "ORG", None),
        ("Vinh", "LOC", 1),
    ]
    theirs = transformers.pipeline("ner", str(tmp_path / "model"), device="cpu")
    assert {each["start"]: each["entity"] for each in theirs("we met Bo near Hue")}[7] == "B-PER"


def interrupt_at_step_5(monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    steps, real = itertools.count(), Student.loss

    def interrupted(*args):
        if next(steps) == 5:
            raise KeyboardInterrupt
        return real(*args)

    monkeypatch.setattr(Student, "loss", interrupted)


def test_an_interrupted_training_resumes_to_the_same_weights(train, tmp_path, monkeypatch):
    assert train("whole", "--augment", "--int8") == 0
    interrupt_at_step_5(monkeypatch)
    assert train("resumed", "--augment", "--int8") == 1
    assert train("resumed", "--int8") == 2
    assert train("resumed", "--augment", "--int8") == 0
    whole, resumed = (tmp_path / name / "model.int8.safetensors" for name in ("whole", "resumed"))
    assert whole.read_bytes() == resumed.read_bytes()


@pytest.mark.parametrize("device", [pytest.param("cuda", marks=CUDA)])
def test_on_a_gpu_it_resumes_to_nearly_the_same_weights(train, tmp_path, monkeypatch, device):
    """A GPU adds in no fixed order, but other dropout masks would move the weights far more."""
    assert train("whole", "--device", device) == 0
    interrupt_at_step_5(monkeypatch)
    assert [train("resumed", "--device", device) for _ in range(2)] == [1, 0]
    whole, resumed = (
        load_file(tmp_path / name / "model.safetensors")["classifier.weight"]
        for name in ("whole", "resumed")
    )
    assert np.abs(whole - resumed).mean() < 2e-4


def test_a_model_is_never_overwritten(train, capsys):
    assert train("base") == 2
    assert "already holds a model" in capsys.readouterr().err


def test_calibration_makes_overconfident_scores_honest():
    rng = np.random.default_rng(0)
    logits = rng.normal(2, 2, 20_000)
    right = rng.random(len(logits)) < 1 / (1 + np.exp(-logits))
    spans = [Span(0, 1, "PER", 1 / (1 + np.exp(-1.5 * each - 1))) for each in logits]

    def scored(spans):
        return [(span.score, each) for span, each in zip(spans, right, strict=True)]

    line = fit_calibration(scored(spans))
    assert line == pytest.approx([2 / 3, -2 / 3], abs=0.05)
    assert (
        calibration_error(scored(calibrated(spans, line))) < 0.01 < calibration_error(scored(spans))
    )
    assert fit_calibration(scored(spans)[:50]) == []


def test_the_bundled_model_learns_a_new_label_and_keeps_its_own(nerbeam, tmp_path, tag_with):
    dishes = ["phở bò", "bún chả", "bánh xèo", "cơm tấm"]
    data = [gold_document(f"Bà Lan ăn [{dish}|FOOD] ở Huế.", lang="vi") for dish in dishes]
    flags = ["--base", "bundled", "--epochs", 8, "--batch-pieces", 32, "--learning-rate", 1e-4]
    path = write_jsonl(tmp_path / "gold.jsonl", data)
    assert nerbeam("train", path, *flags, "--device", "cpu", "--output", tmp_path / "food") == 0
    found = tag_with(tmp_path / "food", "Bà Mai ăn bún bò ở Vinh.")
    assert [(each.text, each.label) for each in found] == [
        ("Mai", "PER"),
        ("bún bò", "FOOD"),
        ("Vinh", "LOC"),
    ]
