"""Scores posts, quotations and events from raw text, and times them beside tagging.

python -m benchmarks.statements DATA [--on dev] [--model NAME] [--output DIR]
"""

import argparse
import json
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from nerbeam.knowledge.facts.events import find_events
from nerbeam.knowledge.facts.posts import find_posts
from nerbeam.knowledge.facts.quotes import find_quotes
from nerbeam.knowledge.tagged import TaggedDocument
from nerbeam.models.loading import choose_models
from nerbeam.text.records import Article, Document
from nerbeam.transforms.settings import Tagging
from nerbeam.transforms.shards import Shard
from nerbeam.transforms.tagging import extract

from .labelled import read_lines, write_gold, write_lines
from .runs import run_quietly

# PolNeAR has no test split here, so its dev split is the test, and a sample of train is for work.
POLNEAR_SPLITS = {"test": "dev", "dev": "train"}
POLNEAR_SAMPLE = 70
TIMED_ARTICLES = 40


def gold_sets(data: Path, on: str, folder: Path) -> Iterator[tuple[str, Path]]:
    labelled = write_gold(data, folder)
    split = POLNEAR_SPLITS[on]
    polnear = [
        row for row in read_lines(data / "relations/polnear.jsonl.gz") if row["split"] == split
    ]
    if on == "dev":
        polnear = random.Random(1).sample(polnear, POLNEAR_SAMPLE)
    yield f"CoNLL04 {on}", data / f"relations/conll04_{on}.jsonl.gz"
    yield f"Vietnamese posts {on}", labelled[f"vi_posts_{on}"]
    yield f"PolNeAR {split}", write_lines(folder / "polnear.jsonl", polnear)
    yield f"Vietnamese quotations {on}", labelled[f"vi_quotes_{on}"]
    yield f"Vietnamese events {on}", labelled[f"vi_events_{on}"]
    yield f"English events {on}", labelled[f"en_events_{on}"]


def print_scores(data: Path, on: str, model: str, folder: Path) -> None:
    row = "{:<36}{precision:>10.1%}{recall:>8.1%}{support:>9}"
    print(f"{'':<36}{'precision':>10}{'recall':>8}{'support':>9}")
    for name, gold in gold_sets(data, on, folder):
        output = folder / name.replace(" ", "-")
        run_quietly("evaluate", gold, "--model", model, "--output", output)
        metrics = json.loads((output / "metrics.json").read_text(encoding="utf-8"))
        print(row.format(name, **metrics), flush=True)
        if "adverse" in metrics:
            print(row.format("  arrests, charges, sentences, fines", **metrics["adverse"]))
        if "passages" in metrics:
            print(row.format("  only where the speaker is named", **metrics["named"]))
            print(row.format("  exact offsets, whoever spoke", **metrics["passages"]))


def print_cost(data: Path, model: str) -> None:
    """In CPU time, against tagging alone. A whole run also reads, resolves names and writes."""
    tagging = Tagging(models=choose_models([model]))
    for path in sorted((data / "recent").glob("*_articles_*")):
        rows = random.Random(0).sample(list(read_lines(path)), TIMED_ARTICLES + 1)
        articles = [
            Article(Document(title=row["title"], lead=row.get("lead"), text=row["text"]))
            for row in rows
        ]
        _seconds(articles[:1], tagging)  # This loads the model and the word lists.
        tagged, *costs = _seconds(articles[1:], tagging)
        for name, cost in zip(["posts and quotations", "events"], costs, strict=True):
            each = 1000 * cost / TIMED_ARTICLES
            print(
                f"{path.name[:2]} {name}: {each:.1f} ms an article, {cost / tagged:.2%} of tagging"
            )


def _seconds(articles: list[Article], tagging: Tagging) -> tuple[float, float, float]:
    started = time.process_time()
    documents = [*map(TaggedDocument.of, extract(Shard(articles=articles), tagging).articles)]
    tagged = time.process_time()
    for document in documents:
        find_quotes(document, find_posts(document))
    quoted = time.process_time()
    for document in documents:
        find_events(document)
    return tagged - started, quoted - tagged, time.process_time() - quoted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--on", choices=["dev", "test"], default="test")
    parser.add_argument("--model", default="bundled")
    parser.add_argument("--output", type=Path, help="keep the gold, and each list of mistakes")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print_scores(args.data, args.on, args.model, args.output or Path(folder))
    print_cost(args.data, args.model)


if __name__ == "__main__":
    main()
