"""What the resolve pass adds to a default run, in CPU seconds."""

import argparse
import tempfile
from pathlib import Path

from .runs import read_texts, run_cold, write_texts


def cpu_seconds(*args: object) -> float:
    cost = run_cold(*args, module="nerbeam")
    return cost.own_cpu_seconds + cost.children_cpu_seconds


def run_and_resolve(texts: list[str]) -> tuple[float, float]:
    """A new base makes `resolve` redo every article."""
    with tempfile.TemporaryDirectory() as name:
        news, output = write_texts(Path(name, "news.jsonl"), texts), Path(name, "out")
        base = Path(name, "base.csv")
        base.write_text("name,label\nOrla Venn,PER\n")
        run = cpu_seconds("run", news, "--output", output)
        return run, cpu_seconds("resolve", output, "--kb", base)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", type=Path, help="a folder of articles")
    parser.add_argument("--articles", type=int, default=600)
    args = parser.parse_args()
    texts = read_texts(args.news)[: args.articles]
    _, start_up = run_and_resolve(texts[:1])
    run, resolve = run_and_resolve(texts)
    added = resolve - start_up
    print(f"{len(texts):,} articles: run {run:.1f}, resolve {resolve:.1f}, start-up {start_up:.1f}")
    print(f"resolving is {added / run:.1%} of a run")


if __name__ == "__main__":
    main()
