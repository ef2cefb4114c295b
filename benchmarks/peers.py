"""Whole runs against the tools that they replace. Each round takes articles of its own."""

import argparse
import multiprocessing
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from nerbeam.models.cores import usable_cores
from nerbeam.text.sentences import split_sentences

from . import capitals
from .runs import print_stages, read_texts, run_cold, run_warm
from .timing import Contender, race, rate

Work = Callable[[list[str]], object]


class Rounds:
    def __init__(self, texts: list[str], rounds: int) -> None:
        self._texts, self.count = texts, rounds
        self.summary: dict[str, Any] = {}

    def contender(
        self, work: Work, articles: int, *, whole: bool = False, words: bool = False
    ) -> Contender:
        """Peers are handed ready sentences, and fewer articles, since they are slow."""
        prepared = []
        for number in range(self.count + 1):
            texts = self._texts[number :: self.count + 1][: articles if number else 2]
            split = [(text, each) for text in texts for each in split_sentences(text)]
            sentences = [text[each.starts[0] : each.ends[-1]] for text, each in split]
            size = len(" ".join(texts).split()) if words else sum(len(s.tokens) for _, s in split)
            prepared.append((texts if whole else sentences, size))

        def contender(number: int) -> float:
            work(prepared[number][0])
            return prepared[number][1]

        return contender

    def ours(self, articles: int, *flags: object, words: bool = False) -> Contender:
        def work(texts: list[str]) -> None:
            self.summary = run_warm(texts, *flags)

        return self.contender(work, articles, whole=True, words=words)


def against_pipeline(news: Path, count: int, quick: Path | None = None) -> None:
    """Words a second with dslim/bert-base-NER, and with a copy of it that has exits."""
    from transformers import pipeline

    name = "dslim/bert-base-NER"
    rounds = Rounds(read_texts(news / "en"), count)
    theirs = pipeline("ner", name, aggregation_strategy="first")
    sizes = (1, 2, 4, 8, 16, 32) if theirs.device.type == "cpu" else (16, 64, 256)
    tries = {
        size: rounds.contender(partial(theirs, batch_size=size), 3, words=True) for size in sizes
    }
    tries[sizes[0]](0)
    trials = {size: round(rate(partial(each, 1))) for size, each in tries.items()}
    print("words/s by batch size:", trials)
    best = max(trials, key=trials.__getitem__)
    peer = rounds.contender(partial(theirs, batch_size=best), 6, words=True)
    ours = {"nerbeam run": rounds.ours(40, "--model", name, words=True)}
    if quick:
        ours["nerbeam run, with exits"] = rounds.ours(40, "--model", quick, words=True)
    race({f"transformers.pipeline, batch {best}": peer, **ours}, count, "words/s")
    print_stages(rounds.summary)


def _underthesea_ner(sentence: str) -> None:
    from underthesea import ner

    ner(sentence)


def against_underthesea(news: Path, count: int) -> None:
    """Tokens a second with the bundled model, on every core."""
    rounds = Rounds(read_texts(news / "vi"), count)
    cores = usable_cores()
    with multiprocessing.get_context("spawn").Pool(cores, _underthesea_ner, ["Huế"]) as pool:
        contenders = {
            "underthesea.ner": rounds.contender(lambda each: [*map(_underthesea_ner, each)], 8),
            f"underthesea.ner, {cores} processes": rounds.contender(
                partial(pool.map, _underthesea_ner), 16
            ),
            "nerbeam run --skip-words": rounds.ours(60, "--skip-words"),
            "nerbeam run": rounds.ours(60),
        }
        race(contenders, count, "tokens/s")
    print_stages(rounds.summary)


def around_the_model(news: Path, count: int) -> None:
    """Tokens a CPU second of everything but the model."""
    from underthesea import word_tokenize

    rounds = Rounds(read_texts(news / "vi"), count)
    with tempfile.TemporaryDirectory() as folder:
        model = capitals.save(Path(folder))
        contenders = {
            "underthesea.word_tokenize": rounds.contender(lambda s: [*map(word_tokenize, s)], 40),
            "nerbeam run, no model, no words": rounds.ours(600, "--model", model, "--skip-words"),
        }
        race(contenders, count, "tokens/CPU s", time.process_time)
    print_stages(rounds.summary)


def start_up(news: Path, count: int) -> None:
    """Seconds for whole commands, after a first call."""
    for args in (["--help"], ["tag", "Bà Lan đến Huế."]):
        costs = [run_cold(*args, module="nerbeam") for _ in range(count + 1)][1:]
        print(f"nerbeam {args[0]}: {median(cost.seconds for cost in costs):.2f} s")


BENCHMARKS = {
    "pipeline": against_pipeline,
    "underthesea": against_underthesea,
    "around": around_the_model,
    "start-up": start_up,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=BENCHMARKS)
    parser.add_argument("news", type=Path, help="a folder with articles in en/ and vi/")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--quick", type=Path, metavar="MODEL", help="for `pipeline`: one with exits"
    )
    args = parser.parse_args()
    BENCHMARKS["pipeline"] = partial(against_pipeline, quick=args.quick)
    BENCHMARKS[args.benchmark](args.news, args.rounds)
