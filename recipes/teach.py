"""Has a teacher tag the recent news on which a student is least sure, and keeps its answers.

Usage: python -m recipes.teach DATA TEACHER STUDENT

They go to `recipes/taught` as offsets and scores under a hash of the text, so that a student can
learn from them with no teacher at hand. A text that is already there is not tagged again.
"""

import argparse
import json
import random
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import nerbeam
from benchmarks.labelled import read_lines, text_hash, unlabelled

TAUGHT = Path(__file__).parent / "taught"
_VIETNAMESE_SHARE = 0.7
# The student reads this many times as much as the teacher will.
_POOL = 3
_PASSAGE = re.compile(r"[^\n]{80,700}")


class Passage(NamedTuple):
    hash: str
    start: int
    text: str


def passages(article: dict[str, str]) -> Iterator[Passage]:
    """A title with its lead, or each whole paragraph of a body."""
    if not (body := article.get("text")):
        text = "\n".join(article[name] for name in ("title", "lead") if article.get(name))
        yield Passage(text_hash(text), 0, text)
        return
    for line in re.finditer(r"[^\n]+", body):
        if _PASSAGE.fullmatch(line[0]):
            yield Passage(text_hash(body), line.start(), line[0])


def within(candidates: list[Passage], words: float) -> list[Passage]:
    totals = accumulate(len(each.text.split()) for each in candidates)
    return [each for each, total in zip(candidates, totals, strict=True) if total <= words]


def teach(data: Path, teacher: str, student: str, lang: str, words: float) -> None:
    path, rng = TAUGHT / f"{lang}_taught.jsonl", random.Random(0)
    done = {(row["hash"], row["range"][0]) for row in read_lines(path)} if path.exists() else set()
    own = [[*passages(article)] for article in unlabelled(data, lang)]
    drawn = {each.text: each for some in own for each in rng.sample(some, min(2, len(some)))}
    pool = [each for each in drawn.values() if each[:2] not in done]
    pool = within(rng.sample(pool, len(pool)), _POOL * words)

    def tagged(model: str, some: list[Passage]) -> Iterator[tuple[Passage, list]]:
        found = nerbeam.extract(({"text": each.text, "lang": lang} for each in some), model=model)
        return (
            (own, each.mentions) for own, each in zip(some, found, strict=True) if not each.error
        )

    doubt = {
        own: sum(1 - each.score for each in mentions) / len(own.text) ** 0.5
        for own, mentions in tagged(student, pool)
    }
    with path.open("a", encoding="utf-8") as file:
        for own, mentions in tagged(teacher, within(sorted(doubt, key=doubt.get)[::-1], words)):
            names = [[e.start_char, e.end_char, e.label, round(e.score, 2)] for e in mentions]
            row = {
                "hash": own.hash,
                "range": [own.start, own.start + len(own.text)],
                "names": names,
            }
            print(json.dumps(row | {"split": "train"}, separators=",:"), file=file, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("teacher")
    parser.add_argument("student")
    parser.add_argument("--words", type=int, default=150_000, help="for the teacher to read")
    args = parser.parse_args()
    TAUGHT.mkdir(exist_ok=True)
    for lang, share in (("vi", _VIETNAMESE_SHARE), ("en", 1 - _VIETNAMESE_SHARE)):
        teach(args.data, args.teacher, args.student, lang, share * args.words)
