"""Every fast path against plain transformers."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

from nerbeam.models.checkpoints import BUNDLED_FOLDERS
from nerbeam.models.hardware import is_ampere_or_later, pick_device
from nerbeam.models.loading import choose_models, load_tagger
from nerbeam.models.tagger import Runtime
from nerbeam.models.transformer import loading
from nerbeam.models.transformer.graph import quantize_weights
from nerbeam.models.transformer.packed import PackedEncoder
from nerbeam.text.errors import UsageError
from nerbeam.text.sentences import split_sentences
from tests.helpers import ROOT
from tests.models import tiny

DEVICE = pick_device("auto")
CUDA = [pytest.mark.cuda, pytest.mark.skipif(DEVICE == "cpu", reason="needs a GPU")]
HALF_PATH = "flash" if is_ampere_or_later(DEVICE) else "packed"
SENTENCES = [each.tokens for each in split_sentences(tiny.TEXT)]
PATHS = [
    ("cpu", "fp32", "fp32 packed", 1e-4),
    ("cpu", "bf16", "bf16 packed", 0.06),
    ("cpu", "auto", "int8", 0.04),
    pytest.param("cuda", "auto", f"fp16 {HALF_PATH}", 0.01, marks=CUDA),
    pytest.param("cuda", "bf16", f"bf16 {HALF_PATH}", 0.06, marks=CUDA),
    pytest.param("cuda", "fp32", "fp32 packed", 1e-3, marks=CUDA),
]


@pytest.fixture(scope="module")
def checkpoints(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkpoints")
    return {shape: tiny.save(folder / shape, shape) for shape in tiny.SHAPES}


def plain_logits(folder, words):
    """One unpadded sentence through transformers, read at each word's first piece."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    space = " " if "Roberta" in type(tokenizer).__name__ else ""
    pieces = [tokenizer.encode(space + word, add_special_tokens=False) for word in words]
    ids = [tokenizer.cls_token_id, *np.concatenate(pieces), tokenizer.sep_token_id]
    model = transformers.AutoModelForTokenClassification.from_pretrained(folder)
    logits = model(torch.tensor([ids])).logits[0].detach().numpy()
    return logits[np.cumsum([1, *map(len, pieces[:-1])])]


@pytest.mark.parametrize(("device", "precision", "path", "tolerance"), PATHS)
@pytest.mark.parametrize("shape", tiny.SHAPES)
def test_parity(checkpoints, shape, device, precision, path, tolerance):
    tagger = loading.load(checkpoints[shape], Runtime(device=device, precision=precision))
    assert tagger.runs_on.endswith("general" if shape == "distilbert" else path)
    expected = np.concatenate([plain_logits(checkpoints[shape], each) for each in SENTENCES])
    np.testing.assert_allclose(tagger._logits([SENTENCES]), expected, atol=max(tolerance, 1e-4))


def test_int8_results_do_not_depend_on_the_batch(checkpoints):
    tagger = loading.load(checkpoints["bert"], Runtime(precision="int8"))
    others = [[word[::-1] for word in sentence] for sentence in SENTENCES]
    alone = np.concatenate([tagger._logits([[each]]) for each in SENTENCES])
    assert (tagger._logits([others, SENTENCES])[-len(alone) :] == alone).all()


def test_no_pair_of_int8_weights_can_saturate():
    weight = np.random.default_rng(0).normal(1, 0.3, (64, 128)).astype(np.float32)
    matrix, scales = quantize_weights(weight)
    assert np.abs(matrix.reshape(64, 64, 2).sum(2, dtype=int)).max() * 255 < 2**15
    np.testing.assert_allclose(matrix * scales[:, None], weight, atol=0.02)


def test_a_damaged_or_unwritable_cache_costs_only_time(checkpoints, tmp_path, monkeypatch):
    def logits():
        return loading.load(checkpoints["bert"], Runtime(precision="int8"))._logits([SENTENCES])

    monkeypatch.setenv("NERBEAM_CACHE", str(tmp_path))
    expected = logits()
    (cached,) = Path(os.environ["NERBEAM_CACHE"]).iterdir()
    whole = cached.read_bytes()
    cached.write_bytes(whole[:999])
    assert (logits() == expected).all()
    assert cached.read_bytes() == whole
    monkeypatch.setenv("NERBEAM_CACHE", str(cached / "below a file"))
    assert (logits() == expected).all()


@pytest.mark.parametrize("fault", [lambda qkv: 1 / 0, lambda qkv: qkv[:, 0] * 50])
def test_a_faulty_fast_path_falls_back(checkpoints, monkeypatch, caplog, fault):
    monkeypatch.setattr(PackedEncoder, "_attend", lambda self, qkv, *_: fault(qkv))
    tagger = loading.load(checkpoints["bert"], Runtime(device="cpu", precision="fp32"))
    assert tagger.runs_on == "cpu fp32 general"
    assert "the fp32 packed path is not used" in caplog.text


def test_int8_is_refused_where_it_cannot_run(checkpoints):
    with pytest.raises(UsageError, match="int8 is for BERT"):
        loading.load(checkpoints["distilbert"], Runtime(precision="int8"))


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=CUDA)])
@pytest.mark.parametrize("name", ["bundled", "fast", "bert"])
def test_real_models_keep_their_tags(request, name, device):
    name = request.getfixturevalue("bert_ner") if name == "bert" else name
    path = ROOT / "examples/articles" / ("vi.jsonl" if name in BUNDLED_FOLDERS else "en.jsonl")
    texts = [json.loads(line)["text"] for line in path.read_text().splitlines()]
    sentences = [each.tokens for text in texts for each in split_sentences(text)]
    spec = choose_models([name])["en"]
    fast, exact = (
        np.concatenate(load_tagger(spec, runtime).raw_tags(sentences))
        for runtime in (Runtime(device=device), Runtime(device="cpu", precision="fp32"))
    )
    assert (exact != "O").sum() > 30
    assert (fast == exact).mean() > 0.99


@pytest.mark.parametrize(("name", "most"), [("bundled", 32_000_000), ("fast", 10_000_000)])
def test_the_bundled_models_are_small(name, most):
    assert sum(path.stat().st_size for path in BUNDLED_FOLDERS[name].iterdir()) <= most
