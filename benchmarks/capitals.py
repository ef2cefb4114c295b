"""A tagger that costs next to nothing, and finds about as many names as a real one.

`python -m benchmarks.capitals` is `nerbeam` with it.
"""

import sys
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from nerbeam.commands.cli import main
from nerbeam.models.loading import ARCHITECTURES
from nerbeam.text.records import Sentence, Span

ARCHITECTURES["capitals"] = "benchmarks.capitals"


class Capitals:
    def tag(self, documents: Sequence[Sequence[Sentence]]) -> list[list[list[Span]]]:
        return [[_runs(each.tokens) for each in document] for document in documents]


def _runs(tokens: list[str]) -> list[Span]:
    spans, start = [], 1
    for is_name, run in groupby(map(str.istitle, tokens[1:])):
        end = start + len(list(run))
        if is_name:
            spans.append(Span(start, end, "PER" if end - start == 3 else "LOC"))
        start = end
    return spans


def save(folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    (folder / "nerbeam.json").write_text('{"arch": "capitals"}')
    return folder


def check(folder: Path) -> bool:
    return False


def load(folder: Path, runtime: object) -> Capitals:
    return Capitals()


if __name__ == "__main__":
    sys.exit(main())
