"""Whole runs against those of the last release, which is taken from this clone's history."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from json import dumps
from pathlib import Path

from . import capitals
from .peers import Rounds, Work
from .runs import print_stages, read_texts
from .timing import race

RELEASE = "ebed10e"
_ROOT = Path(__file__).parents[1]
# It runs in the release's own tree, and keeps its model loaded between requests.
_SERVER = """
import json, sys
from benchmarks import capitals
from benchmarks.runs import run_warm
for line in sys.stdin:
    run_warm(*json.loads(line))
    print(flush=True)
"""


@contextmanager
def release_tree() -> Iterator[Path]:
    """The release's `nerbeam`, in a folder for `PYTHONPATH`."""
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, "nerbeam")
        tree.mkdir()
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=_ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=tree, check=True)
        for module in (tree / "api").glob("*.py"):  # or the installed package would win over it
            module.rename(tree / module.name)
        yield tree


@contextmanager
def release_process() -> Iterator[subprocess.Popen[str]]:
    with (
        release_tree() as tree,
        subprocess.Popen(
            [sys.executable, "-c", _SERVER],
            cwd=tree,
            env=os.environ | {"PYTHONPATH": str(tree.parent)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process,
    ):
        yield process


def runs_of(release: subprocess.Popen[str], *flags: str) -> Work:
    def work(texts: list[str]) -> None:
        print(dumps([texts, *flags]), file=release.stdin, flush=True)
        if not release.stdout.readline():
            sys.exit("the release's run failed")

    return work


def against_release(news: Path, count: int, articles: int, chosen: list[str]) -> None:
    """Tokens a second, on as many Vietnamese articles as English ones."""
    pairs = [*zip(read_texts(news / "vi"), read_texts(news / "en"), strict=False)]
    # Rounds deals the texts out in turn, so each language comes a whole turn at a time.
    turns = (pairs[start : start + count + 1] for start in range(0, len(pairs), count + 1))
    rounds = Rounds(
        [*chain.from_iterable(chain(*zip(*turn, strict=True)) for turn in turns)], count
    )
    with release_process() as release, tempfile.TemporaryDirectory() as folder:
        free = ["--model", str(capitals.save(Path(folder))), "--skip-words"]
        races = {
            "default": ([], articles, {"default": []}),
            "fast": (["--skip-words"], articles, {"default": [], "fast": ["--model", "fast"]}),
            "around": (free, 6 * articles, {"with a tagger that costs nothing": []}),
        }
        for name in chosen or races:
            flags, size, models = races[name]
            theirs = rounds.contender(runs_of(release, *flags), size, whole=True)
            ours = {model: rounds.ours(size, *own, *flags) for model, own in models.items()}
            print(name)
            race({"the release": theirs, **ours}, count, "tokens/s")
            print_stages(rounds.summary)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", type=Path, help="a folder with articles in en/ and vi/")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--articles", type=int, default=200, help="in each round")
    parser.add_argument("--only", nargs="+", choices=["default", "fast", "around"])
    args = parser.parse_args()
    against_release(args.news, args.rounds, args.articles, args.only)
