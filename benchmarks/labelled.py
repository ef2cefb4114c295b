"""Joins the model-labelled gold with the news that it was drawn from.

    python -m benchmarks.labelled gold DATA OUT
    python -m benchmarks.labelled rest DATA OUT

`benchmarks/labels` holds only offsets and labels, under a hash of the text. `gold` finds the texts
in `DATA/recent`, and writes gold files for `nerbeam evaluate` and `nerbeam train --dev`. `rest`
copies `DATA/recent` without the labelled articles, for training.
"""

import argparse
import gzip
import hashlib
import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ahocorasick_rs import AhoCorasick

LABELS = Path(__file__).parent / "labels"
# In characters. A shorter line, such as a photo credit, recurs in unrelated articles.
SHORTEST_REPOST = 40
SPAN = ("start", "end", "label", "score")
Record = dict[str, Any]


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read_lines(path: Path) -> Iterator[Record]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def write_lines(path: Path, records: Iterable[Record]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return path


def read_gold(data: Path, folder: Path = LABELS) -> dict[str, list[Record]]:
    """By names such as `vi_posts_test`. An id starts with the hash of the whole text."""
    labels = {path.stem: list(read_lines(path)) for path in sorted(folder.glob("*.jsonl"))}
    wanted = {row["hash"] for rows in labels.values() for row in rows}
    articles = (row for path in sorted(data.glob("recent/*")) for row in read_lines(path))
    texts = {
        key: (text, row.get("date"))
        for row in articles
        for key, text in _texts(row).items()
        if key in wanted
    }
    if missing := len(wanted) - len(texts):
        sys.exit(f"{missing:,} of the labelled texts are not in {data / 'recent'}")
    gold = defaultdict(list)
    for name, rows in labels.items():
        for row in rows:
            key, (start, end) = row.pop("hash"), row.pop("range", (0, None))
            text, day = texts[key]
            record = {"id": f"{key}:{start}", "lang": name[:2], "text": text[start:end]}
            record["published"] = day and day[:10]
            if "names" in row:
                row["entities"] = [dict(zip(SPAN, each, strict=False)) for each in row.pop("names")]
            gold[f"{name}_{row.pop('split')}"].append(record | row)
    return gold


def write_gold(data: Path, output: Path) -> dict[str, Path]:
    gold = read_gold(data)
    output.mkdir(parents=True, exist_ok=True)
    return {name: write_lines(output / f"{name}.jsonl", rows) for name, rows in gold.items()}


def unlabelled(data: Path, prefix: str) -> Iterator[Record]:
    """Leaves out the labelled articles, and the reposts that repeat a labelled line."""
    gold = [row for rows in read_gold(data).values() for row in rows]
    hashes = {row["id"].partition(":")[0] for row in gold}
    lines = {line for row in gold for line in row["text"].splitlines()}
    labelled = AhoCorasick([line for line in lines if len(line) >= SHORTEST_REPOST])
    for path in sorted(data.glob(f"recent/{prefix}*.jsonl.gz")):
        for article in read_lines(path):
            texts = _texts(article)
            is_repost = labelled.find_matches_as_indexes(max(texts.values(), key=len))
            if hashes.isdisjoint(texts) and not is_repost:
                yield article


def write_rest(data: Path, output: Path) -> dict[str, Path]:
    output.mkdir(parents=True, exist_ok=True)
    return {
        lang: write_lines(output / f"{lang}.jsonl", unlabelled(data, lang)) for lang in ("vi", "en")
    }


def _texts(article: Record) -> dict[str, str]:
    """By hash: each field, and the fields together, one to a line."""
    fields = [article[name] for name in ("title", "lead", "text") if article.get(name)]
    return {text_hash(text): text for text in [*fields, "\n".join(fields)]}


def main() -> None:
    writers = {"gold": write_gold, "rest": write_rest}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("what", choices=writers)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    print(*writers[args.what](args.data, args.output).values(), sep="\n")


if __name__ == "__main__":
    main()
