"""Tries nerbeam on this machine's GPU, and prints a report to paste into a bug.

It runs the CUDA tests, times the network alone, and times whole runs with more and more workers.
Each step has a time limit, so that the check ends within ten minutes even if one hangs.
"""

import argparse
import json
import os
import platform
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib.metadata import version
from itertools import count
from pathlib import Path

import pyarrow.parquet as pq

from nerbeam.models.checkpoints import (
    BUNDLED,
    BUNDLED_FOLDERS,
    base_of,
    find_checkpoint,
    is_bundled,
)
from nerbeam.models.cores import usable_cores
from nerbeam.models.gpu import gpu_fault
from nerbeam.pipeline.planning.plan import UNIT_BYTES
from nerbeam.text.errors import UsageError
from nerbeam.text.sentences import split_sentences

from .runs import last_summary

ROOT = Path(__file__).parent.parent
TEST_SECONDS, NETWORK_SECONDS, RUN_SECONDS = 150, 90, 100
_PACKAGES = ("nerbeam", "torch", "transformers", "apache-beam")
_TESTS = [
    f"tests/models/test_{name}.py" for name in ("encoders", "gpu", "small_taggers", "training")
]
# This one would download 430 MB.
_LEFT_OUT = "tests/models/test_encoders.py::test_real_models_keep_their_tags[bert-cuda]"
_SHOWN_LINES = 60
# Half precision may move a few doubtful names when the batches differ.
_LEAST_AGREEMENT = 0.995


def say(text: str) -> None:
    print(text.replace(f"{Path.home()}{os.sep}", f"~{os.sep}"), flush=True)


def run_step(seconds: float, *command: object, quiet: bool = False) -> bool:
    """Run a command, and show the end of its output. A quiet one shows only its warnings."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            status = subprocess.run(
                [*map(str, command)], stdout=log, stderr=log, cwd=ROOT, timeout=seconds
            ).returncode
            fault = f"exit status {status}" if status else None
        except subprocess.TimeoutExpired:
            fault = f"stopped after {seconds} s"
        log.seek(0)
        lines = log.read().splitlines()
    if quiet and not fault:
        lines = sorted({line for line in lines if line.startswith("warning")})
    for line in lines[-_SHOWN_LINES:]:
        say(line)
    if fault:
        say(f"FAILED: {fault}")
    return not fault


def describe_machine() -> None:
    say(f"{platform.platform()}, Python {platform.python_version()}, {usable_cores()} cores")
    say(", ".join(f"{name} {version(name)}" for name in _PACKAGES))
    if shutil.which("nvidia-smi"):
        facts = "name,compute_cap,driver_version,memory.total,memory.used"
        run_step(15, "nvidia-smi", f"--query-gpu={facts}", "--format=csv")


def articles() -> Iterator[dict[str, str]]:
    """Articles of the examples' sentences, with random numbers so that no window repeats."""
    sentences = {}
    for lang in ("vi", "en"):
        lines = (ROOT / f"examples/articles/{lang}.jsonl").read_text("utf-8").splitlines()
        texts = [json.loads(line)["text"] for line in lines]
        sentences[lang] = [
            text[each.starts[0] : each.ends[-1]] for text in texts for each in split_sentences(text)
        ]
    rng = random.Random(0)
    for number in count():
        lang = "vi" if number % 4 else "en"
        drawn = rng.choices(sentences[lang], k=20)
        text = " ".join(f"{each.rstrip('.')} ({rng.randrange(10_000)})." for each in drawn)
        yield {"id": str(number), "lang": lang, "text": text}


def write_news(folder: Path, files: int, size: int) -> list[Path]:
    paths, endless = [folder / f"news-{number:02}.jsonl" for number in range(files)], articles()
    for path in paths:
        with path.open("wb") as file:
            while file.tell() < size:
                file.write(json.dumps(next(endless), ensure_ascii=False).encode() + b"\n")
            # Small files would share one work unit, and leave the other workers idle.
            file.write(b" " * max(0, UNIT_BYTES - file.tell()))
    return paths


def mentions_of(output: Path, articles: int) -> set[tuple[object, ...]]:
    """The mentions of the first articles, which every run has tagged."""
    first = [("doc_id", "in", [*map(str, range(articles))])]
    columns = ["doc_id", "start_char", "end_char", "label"]
    rows = pq.read_table(output / "mentions", columns=columns, filters=first).to_pylist()
    return {tuple(row.values()) for row in rows}


def save_random_large(folder: Path) -> str:
    """The large model's shape, with the default model's vocabulary."""
    from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(BUNDLED_FOLDERS[BUNDLED])
    config = AutoConfig.from_pretrained(BUNDLED_FOLDERS["large"], vocab_size=len(tokenizer))
    network = AutoModelForTokenClassification.from_config(config)
    # Or most words would be names, which is far more work than news is.
    network.classifier.bias.data[config.label2id["O"]] = 2.0
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def runs_of(device: str, model: str, *, tiny: bool) -> bool:
    """Where the hub is out of reach, random weights stand for an adapter and its base."""
    try:
        base_of(find_checkpoint(model))
    except UsageError as error:
        if not is_bundled(model):
            raise
        say(f"{error}\nRandom weights stand in, so the mentions are not compared.")
        with tempfile.TemporaryDirectory() as folder:
            return whole_runs(device, save_random_large(Path(folder)), tiny=tiny, least=0)
    return whole_runs(device, model, tiny=tiny)


def whole_runs(device: str, model: str, *, tiny: bool, least: float = _LEAST_AGREEMENT) -> bool:
    """Each worker gets the same amount of text, and must find the names that one worker finds."""
    sizes = [1, 2] if tiny else sorted({1, *(max(2, min(n, usable_cores())) for n in (4, 8))})
    files_each, size = (1, 3_000) if tiny else (2, UNIT_BYTES)
    with tempfile.TemporaryDirectory() as folder:
        news = write_news(Path(folder), files_each * sizes[-1], size)
        for workers in sizes:
            output = Path(folder, f"out-{workers}")
            command = [sys.executable, "-m", "nerbeam", "run"]
            flags = ["--output", output, "--device", device, "--model", model, "--workers", workers]
            inputs = news[: files_each * workers]
            if not run_step(RUN_SECONDS, *command, *inputs, *flags, "--max-rejects", 0, quiet=True):
                return False
            summary = last_summary(output)
            tokens, seconds = summary["counts"]["tokens"], summary["wall_seconds"]
            if workers == 1:
                shared = summary["counts"]["documents"]
                expected = mentions_of(output, shared)
            found = mentions_of(output, shared)
            agreement = len(found & expected) / max(1, len(found | expected))
            say(
                f"--workers {workers}: {tokens:,} tokens in {seconds:.1f} s, "
                f"{tokens / seconds:,.0f} a second with start-up, on "
                f"{' and '.join(summary['tagged_on'])}; {agreement:.2%} the same mentions"
            )
            stages = (f"{stage} {spent:.1f}" for stage, spent in summary["seconds"].items())
            say(f"  seconds, summed over workers: {', '.join(stages)}")
            if agreement < least:
                say("FAILED: the mentions differ from those of one worker, or there are none")
                return False
    return True


def check(device: str, model: str, *, tiny: bool) -> bool:
    describe_machine()
    if device == "cuda" and (fault := gpu_fault()):
        say(f"FAILED: {fault.message}")
        return False
    python = [sys.executable, "-m"]
    say("\n== CUDA tests" + ("" if device == "cuda" else ", which skip without a GPU"))
    flags = ["-m", "cuda", "-q", "-rf", "--tb=line", "--disable-warnings", "--deselect", _LEFT_OUT]
    tests = run_step(TEST_SECONDS, *python, "pytest", *flags, *_TESTS)
    say("\n== The network alone, in BERT-base's shape")
    flags = ["--device", device, *(["--sentences", "4", "--rounds", "1"] if tiny else [])]
    network = run_step(NETWORK_SECONDS, *python, "benchmarks.model", *flags)
    say(f"\n== Whole runs, with the model {model}")
    return runs_of(device, model, tiny=tiny) and tests and network


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--model", default="large", help="for the whole runs")
    parser.add_argument("--tiny", action="store_true", help="only show that each step works")
    args = parser.parse_args()
    started = time.monotonic()
    say("```")
    passed = check(args.device, args.model, tiny=args.tiny)
    verdict = "passed" if passed else "FAILED"
    say(f"\ngpu-check {verdict} on {args.device} in {time.monotonic() - started:.0f} s\n```")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
