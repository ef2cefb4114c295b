"""Writes the gold that the recipes train and choose on, where it differs from the public files.

Usage: python -m recipes.gold DATA OUT
"""

import sys
from collections.abc import Iterable
from pathlib import Path

from benchmarks.labelled import read_gold as read_labels
from benchmarks.labelled import read_lines, write_gold, write_lines
from nerbeam.formats.gold import read_gold
from nerbeam.formats.gold.document import GoldDocument

# VLSP's MISC is mostly peoples and languages, which have no label in today's Vietnamese gold.
WITHOUT_MISC = {"MISC": "O"}
# Of a public dev set's articles, one in so many is held out. The others are trained on.
HELD_OUT = 4
# A large model is slow to score, so it is calibrated on fewer.
FEW = 16
# A text is left out if the teacher gave one of its names a lower score.
SURE = 0.55


def write(path: Path, documents: Iterable[GoldDocument], lang: str) -> None:
    rows = (
        {
            "id": each.doc_id,
            "lang": lang,
            "text": each.text,
            "entities": [
                {"start": start, "end": end, "label": label} for start, end, label, _ in each.spans
            ],
        }
        for each in documents
    )
    write_lines(path.with_suffix(".jsonl"), rows)


def main(data: Path, output: Path) -> None:
    write_gold(data, output)
    for name, rows in read_labels(data, Path(__file__).parent / "taught").items():
        sure = (row for row in rows if all(each["score"] >= SURE for each in row["entities"]))
        write_lines(output / f"{name}.jsonl", sure)
    for name in ("finer_ord", "news_tweets"):
        write_lines(output / f"{name}.jsonl", read_lines(data / f"names/{name}.jsonl.gz"))
    write(output / "vlsp2016", read_gold(data / "vlsp2016/train", WITHOUT_MISC), "vi")
    for name, lang, train, dev, labels in [
        ("vlsp2018", "vi", "vlsp2018/train", "vlsp2018/dev", WITHOUT_MISC),
        ("conll", "en", "conll2003/eng.train", "conll2003/eng.testa", {}),
    ]:
        documents = read_gold(data / dev, labels)
        spare = [each for number, each in enumerate(documents) if number % HELD_OUT]
        write(output / name, read_gold(data / train, labels) + spare, lang)
        write(output / f"{name}_dev", documents[::HELD_OUT], lang)
        write(output / f"{name}_few", documents[::FEW], lang)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
