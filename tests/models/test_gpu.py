"""The GPU's code on a CPU, with stand-ins for the driver, the card and the flash kernel."""

import ctypes
import warnings
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from nerbeam.models import gpu, hardware
from nerbeam.models.tagger import Runtime
from nerbeam.models.training import loop
from nerbeam.models.transformer import encoders, loading
from nerbeam.models.transformer.general import GeneralEncoder
from nerbeam.models.transformer.packed import PackedEncoder
from nerbeam.text.errors import NerbeamError, UsageError
from tests.helpers import column, last_summary, write_jsonl
from tests.models import tiny
from tests.models.test_encoders import CUDA, SENTENCES

FP16, FP32 = (Runtime(device="cpu", precision=each) for each in ("fp16", "fp32"))
CARDS = {"V100": (7, 0), "T4": (7, 5), "L4": (8, 9), "H100": (9, 0), "future": (13, 0)}
CUDA_13_BUILDS = ["sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120"]


@pytest.fixture
def machine(monkeypatch):
    def machine(*cards, driver=(13, 0), cuda="13.0", builds=CUDA_13_BUILDS, says=None):
        def is_available():
            if says:
                warnings.warn(says, stacklevel=1)
            return bool(cards) and not says

        def card(device):
            return cards[torch.device(device).index]

        monkeypatch.setattr(gpu, "driver_cuda_version", lambda: driver)
        monkeypatch.setattr(torch.version, "cuda", cuda)
        monkeypatch.setattr(torch.cuda, "is_available", is_available)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: len(cards))
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: builds)
        monkeypatch.setattr(torch.cuda, "get_device_name", card)
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda each: CARDS[card(each)])

    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    hardware._warn_once.cache_clear()
    return machine


@pytest.mark.parametrize(
    ("card", "facts", "message", "warns"),
    [
        ("L4", {"driver": None}, "no NVIDIA driver", False),
        (None, {}, "driver finds no GPU", False),
        ("L4", {"cuda": None}, "built without CUDA", True),
        ("L4", {"driver": (12, 2), "says": "old"}, "CUDA 12.2, and torch is built for 13.0", True),
        ("L4", {"says": "Error 803: a\nmismatch"}, "does not start: Error 803: a mismatch", True),
        ("V100", {}, "no kernels for the V100", True),
        ("future", {}, "no kernels for the future", True),
    ],
)
def test_an_unusable_gpu_is_explained(machine, caplog, card, facts, message, warns):
    machine(*filter(None, [card]), **facts)
    with pytest.raises(UsageError, match=message):
        hardware.pick_device("cuda")
    assert hardware.pick_device("auto") == hardware.pick_device("auto") == "cpu"
    assert caplog.text.count(message) == warns


@pytest.mark.parametrize(("visible", "message"), [("", "hides every GPU"), ("7", "=7 names no")])
def test_hidden_gpus_are_explained(machine, monkeypatch, visible, message):
    machine()
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    with pytest.raises(UsageError, match=message):
        hardware.pick_device("cuda")


@pytest.mark.parametrize(
    ("card", "facts", "precisions"),
    [
        ("V100", {"driver": (12, 2), "cuda": "12.6", "builds": ["sm_70"]}, ["fp16", "fp32"]),
        ("T4", {}, ["fp16", "fp32"]),
        ("L4", {}, ["fp16", "bf16", "fp32"]),
        ("H100", {"builds": ["sm_90a"]}, ["fp16", "bf16", "fp32"]),
        ("future", {"builds": ["sm_120", "compute_120"]}, ["fp16", "bf16", "fp32"]),
    ],
)
def test_a_usable_card_gets_the_formats_that_it_has(machine, card, facts, precisions):
    machine(card, **facts)
    device = hardware.pick_device("auto")
    assert (device, encoders._precisions("auto", device)) == ("cuda:0", precisions)
    paths = [name for name, _ in encoders._paths(None, "a network", device, "fp16")]
    assert paths == ["flash"] * ("bf16" in precisions) + ["packed", "general"]


def test_the_drivers_version_is_read_from_its_library(monkeypatch):
    @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_int))
    def get_version(version):
        version[0] = 12020
        return 0

    monkeypatch.setattr(ctypes, "CDLL", lambda _: SimpleNamespace(cuDriverGetVersion=get_version))
    assert gpu.driver_cuda_version() == (12, 2)


def test_workers_take_the_gpus_in_turn_and_keep_attention_from_cudnn(machine):
    machine("H100", "L4")
    torch.backends.cuda.enable_cudnn_sdp(True)
    runtimes = [Runtime(worker=each, threads=torch.get_num_threads()) for each in range(3)]
    devices = [hardware.prepare_torch("auto", each) for each in runtimes]
    assert devices == ["cuda:0", "cuda:1", "cuda:0"]
    assert not torch.backends.cuda.cudnn_sdp_enabled()
    assert torch.backends.cuda.flash_sdp_enabled()


@pytest.fixture
def flash(monkeypatch):
    """A CPU kernel under the real operator, so that torch checks our call against its schema."""

    def kernel(query, key, value, bounds, key_bounds, longest, _, dropout, causal, debug, **more):
        assert (bounds.dtype, query.stride(-1), dropout, causal) == (torch.int32, 1, 0, False)
        assert (longest, more) == (bounds.diff().max(), {})
        assert bounds.equal(key_bounds)
        attended = torch.cat(
            [
                torch.nn.functional.scaled_dot_product_attention(
                    *(each[start:end].transpose(0, 1) for each in (query, key, value))
                ).transpose(0, 1)
                for start, end in pairwise(bounds.tolist())
            ]
        )
        return state.spoil(attended, longest), *(torch.empty(0) for _ in range(4))

    state = SimpleNamespace(spoil=lambda attended, longest: attended)
    monkeypatch.setattr(encoders, "is_ampere_or_later", lambda device: True)
    with torch.library._scoped_library("aten", "IMPL") as library:
        library.impl("_flash_attention_forward", kernel, "CPU")
        yield state


@pytest.fixture
def folder(tmp_path):
    return tiny.save(tmp_path / "tiny", positions=258)


def test_the_flash_path_gives_the_same_scores(flash, folder):
    fast, exact = loading.load(folder, FP16), loading.load(folder, FP32)
    assert (fast.runs_on, exact.runs_on) == ("cpu fp16 flash", "cpu fp32 packed")
    np.testing.assert_allclose(fast._logits([SENTENCES]), exact._logits([SENTENCES]), atol=0.01)


def test_a_kernel_that_is_wrong_only_on_a_full_window_is_found_at_load(flash, folder, caplog):
    flash.spoil = lambda attended, longest: attended * (-9 if longest == 256 else 1)
    assert loading.load(folder, FP16).runs_on == "cpu fp16 packed"
    assert "the fp16 flash path is not used" in caplog.text


def overflow_on(folder, pieces):
    weights = load_file(folder / "model.safetensors")
    rows = loading.load_tokenizer(folder).convert_tokens_to_ids(pieces)
    next(each for name, each in weights.items() if "word_embeddings" in name)[rows] *= 1e7
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    return folder


@pytest.mark.parametrize("shape", ["bert", "distilbert"])
def test_the_last_fallback_is_probed_too(tmp_path, monkeypatch, caplog, shape):
    monkeypatch.setattr(encoders, "has_fast_bfloat16", lambda device: False)
    tagger = loading.load(overflow_on(tiny.save(tmp_path / "tiny", shape), ["##e"]), FP16)
    assert tagger.runs_on.startswith("cpu fp32")
    assert "fp16 general path is not used, and tagging will be slower: its sco" in caplog.text


@pytest.mark.parametrize(
    ("error", "message"),
    [
        ("CUDA out of memory", "lower --workers"),
        ("no kernel image", "does not run on cpu: .*image"),
    ],
)
def test_a_device_on_which_nothing_runs_stops_the_load(folder, monkeypatch, error, message):
    def paths(*_):
        def make():
            raise RuntimeError(error)

        return [("general", make)]

    monkeypatch.setattr(encoders, "_paths", paths)
    with pytest.raises(NerbeamError, match=message):
        loading.load(folder, FP16)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=CUDA)])
def test_an_overflow_switches_precision_and_rejects_nothing(run, folder, out, caplog, device):
    flags = ["--device", device, "--precision", "fp16"]
    overflow_on(folder, ["~"])
    configs = []
    for night, text in enumerate(["It rained in Vinh.", "It rained ~ in Vinh."]):
        news = write_jsonl(out.with_name(f"{night}.jsonl"), [text, f"Match {night} was put off."])
        assert run(news, *flags, model=folder) == 0
        ((ran_on, documents),) = last_summary(out)["tagged_on"].items()
        assert (documents, "fp16" in ran_on) == (2, night == 0)
        configs.append(last_summary(out)["config_id"])
    assert len(column(out, "documents", "text")) == 4
    assert configs[0] == configs[1]
    assert caplog.text.count("fp16 overflowed") == 1


def test_lanes_that_overflow_together_switch_once(folder, caplog):
    tagger = loading.load(overflow_on(folder, ["~"]), FP16)
    sequence = np.array(tagger._pieces.frame(tagger._pieces.encode(["a", "~"])))
    with ThreadPoolExecutor(2) as lanes:
        found = [lanes.submit(tagger._encoder.logits, [sequence], [np.array([1])]) for _ in "ab"]
    assert all(np.isfinite(each.result()).all() for each in found)
    assert caplog.text.count("fp16 overflowed") == 1


def test_a_checkpoint_holds_the_gpus_random_state(tmp_path, monkeypatch):
    generator, gpu_1, cpu = torch.Generator(), torch.device("cuda:1"), torch.device("cpu")
    monkeypatch.setattr(torch.cuda, "get_rng_state", lambda device: generator.get_state())
    monkeypatch.setattr(torch.cuda, "set_rng_state", lambda state, _: generator.set_state(state))
    path = tmp_path / loop.CHECKPOINT
    for saved_on, resumed_on in [(gpu_1, gpu_1), (gpu_1, cpu), (cpu, gpu_1)]:
        loop._save(path, "same", (1, 2), {}, None, saved_on)
        drawn = torch.rand(9, generator=generator)
        assert loop._restore(path, "same", {}, None, resumed_on) == (1, 2)
        assert torch.rand(9, generator=generator).equal(drawn) == (saved_on == resumed_on)


@pytest.mark.parametrize(
    "kind", [pytest.param(each, marks=CUDA) for each in (PackedEncoder, GeneralEncoder)]
)
def test_no_attention_goes_to_cudnn_on_a_real_gpu(tmp_path, kind):
    shape = "bert" if kind is PackedEncoder else "distilbert"
    tagger = loading.load(tiny.save(tmp_path / "tiny", shape, positions=258), Runtime())
    encoder = tagger._encoder.encoder
    assert isinstance(encoder, kind)
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        encoder.logits([np.full(256, 9), np.full(200, 9)], [np.array([1])] * 2)
    ran = {event.name for event in profile.events() if "attention" in event.name}
    assert ran
    assert not any("cudnn" in name for name in ran)
    if kind is PackedEncoder and hardware.is_ampere_or_later("cuda:0"):
        assert "aten::_flash_attention_forward" in ran
