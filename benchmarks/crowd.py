"""Scores each way of aggregating on Rodrigues et al.'s crowd labels, and sweeps eta.

DATA holds `task1.zip`, with its halves `val` and `test`, and `matrix/`.
"""

import argparse
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nerbeam.evaluation.counts import Counts, total
from nerbeam.formats.gold import read_gold
from nerbeam.labelling.crowd.ability import AbilitySettings
from nerbeam.labelling.crowd.alignment import project
from nerbeam.labelling.crowd.answers import Item
from nerbeam.labelling.crowd.consensus import aggregate
from nerbeam.labelling.crowd.reading import on_tokens, read_crowd

from .runs import run_cold

Scorer = Callable[..., float]


def half_scorer(half: Path) -> Scorer:
    """The gold lends neither its tags nor its tokens; results are projected onto those."""
    items = [item for item in read_crowd(half / "mturk_train_data").items if item.answers]
    gold = {path.name: read_gold(path)[0] for path in (half / "ground_truth").iterdir()}

    def score(method: str, **settings: Any) -> float:
        found = aggregate(items, method, {}, **settings).spans
        counts = []
        for item, spans in zip(items, found, strict=True):
            document = gold[item.document.doc_id]
            moved = project(spans, item.tokens, Item(document, {}).tokens).spans
            counts.append(Counts.of(on_tokens(document.sentences or [], document.spans), moved))
        return 100 * total(counts).f1

    return score


def matrix_scorer(folder: Path) -> Scorer:
    items = read_crowd(folder / "answers.txt").items
    gold = [item.answers["1"].spans for item in read_crowd(folder / "ground_truth.txt").items]
    return lambda method: 100 * total(map(Counts.of, gold, aggregate(items, method, {}).spans)).f1


def plot(sweeps: dict[str, list[float]]) -> str:
    low = int(min(map(min, sweeps.values()))) - 1
    high = int(max(map(max, sweeps.values()))) + 2

    def y(f1: float) -> float:
        return round(230 - 190 * (f1 - low) / (high - low), 1)

    parts = ['<rect width="520" height="270" fill="white"/>', '<text x="8" y="20">F1</text>']
    for f1 in range(low, high + 1, 2):
        parts.append(
            f'<path d="M40 {y(f1)}H500" stroke="#ddd"/><text x="12" y="{y(f1) + 4}">{f1}</text>'
        )
    parts += [f'<text x="{32 + 92 * n}" y="248">{n / 5:.1f}</text>' for n in range(6)]
    for number, (name, scores) in enumerate(sweeps.items()):
        colour = ("#2563c9", "#d9822b")[number]
        points = " ".join(f"{40 + 46 * step},{y(f1)}" for step, f1 in enumerate(scores))
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        parts.append(f'<text x="{60 + 130 * number}" y="20" fill="{colour}">{name}</text>')
    parts.append('<text x="262" y="265">eta</text>')
    opening = '<svg xmlns="http://www.w3.org/2000/svg" width="520" height="270"'
    return "\n".join([f'{opening} font-family="sans-serif" font-size="12">', *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--plot", type=Path, metavar="SVG")
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        zipfile.ZipFile(args.data / "task1.zip") as archive,
    ):
        archive.extractall(folder)
        scorers = {half: half_scorer(Path(folder, "task1", half)) for half in ("val", "test")}
        scorers["matrix"] = matrix_scorer(args.data / "matrix")
        for method in ("majority", "ability", "sequence"):
            print(method, *(f"{name} {score(method):.1f}" for name, score in scorers.items()))
        whole = ["aggregate", args.data / "task1.zip", "--output", Path(folder, "gold.jsonl")]
        print("the whole corpus:", run_cold(*whole, module="nerbeam"))
    if args.plot:
        sweeps = {
            name: [
                scorers["val"]("ability", ability=AbilitySettings(eta=step / 10, **extra))
                for step in range(11)
            ]
            for name, extra in {"with EM": {}, "the vote alone": {"em_rounds": 0}}.items()
        }
        print({name: [round(f1, 1) for f1 in scores] for name, scores in sweeps.items()})
        args.plot.write_text(plot(sweeps))


if __name__ == "__main__":
    main()
