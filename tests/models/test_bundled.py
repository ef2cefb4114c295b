"""Floors under the bundled models. The gold is model-written and model-labelled, and held out."""

import json
from pathlib import Path

import pytest

GOLD = Path(__file__).parent / "gold"


@pytest.mark.parametrize(
    ("model", "lang", "floors"),
    [
        ("bundled", "vi", {"as written": 0.96, "capitals": 0.85, "lower-no-diacritics": 0.7}),
        ("bundled", "en", {"as written": 0.96, "capitals": 0.9}),
        ("fast", "vi", {"as written": 0.95, "capitals": 0.8, "lower-no-diacritics": 0.69}),
        ("fast", "en", {"as written": 0.91, "capitals": 0.82}),
    ],
)
def test_f1_stays_above_its_floor(nerbeam, out, model, lang, floors):
    flags = [f"--respell={kind}" for kind in floors if kind != "as written"]
    assert nerbeam("evaluate", GOLD / f"{lang}.muc", *flags, "--model", model, "--output", out) == 0
    metrics = json.loads((out / "metrics.json").read_text())
    scores = {"as written": metrics, **metrics["respelled"]}
    for kind, floor in floors.items():
        assert scores[kind]["f1"] >= floor, kind


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("TỔNG BÍ THƯ TÔ LÂM THĂM HÀN QUỐC", {"TÔ LÂM": "PER", "HÀN QUỐC": "LOC"}),
        ("Ông Nguyễn Văn Được làm Chủ tịch", {"Nguyễn Văn Được": "PER"}),
        (
            "các bộ Công an, Quốc phòng, Tài chính",
            {"Công an": "ORG", "Quốc phòng": "ORG", "Tài chính": "ORG"},
        ),
        ("Số ca Covid-19 tăng ở Hà Nội.", {"Covid-19": "MISC", "Hà Nội": "LOC"}),
    ],
)
def test_the_fast_model_reads_headlines(tag_with, text, names):
    assert {each.text: each.label for each in tag_with("fast", text)} == names
