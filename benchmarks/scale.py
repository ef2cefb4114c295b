"""How time and memory grow with the archive. A tagger that costs nothing stands for the model."""

import argparse
import gzip
import random
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import nerbeam
from nerbeam.text.sentences import split_sentences

from . import capitals
from .runs import Cost, last_summary, print_stages, read_texts, run_cold, run_warm, write_texts
from .stored import fill_folder
from .timing import race

# One of the night's. The made-up articles never went through the rules, which would rewrite them.
_RARE_NAME = """SELECT min(name) FROM identities
WHERE story_count = 1 AND label = 'PER' AND kb_id IS NULL AND NOT regexp_matches(name, '[0-9]')"""


def small_files(news: Path, work: Path) -> None:
    """A night with nothing new over 100,000 files."""
    for number in range(100_000):
        path = work / f"news/{number // 1000}/{number}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'{{"lang": "en", "text": "Ship {number} left Lisbon."}}\n')
    time.sleep(2)  # a younger file's time is not trusted, and it would be read again
    model = capitals.save(work / "model")
    command = ["run", work / "news", "--output", work / "out", "--model", model]
    print("first night:", run_cold(*command))
    print("nothing new:", run_cold(*command))
    print_stages(last_summary(work / "out"))
    print("files in the output:", sum(path.is_file() for path in (work / "out").rglob("*")))


def tenfold(news: Path, work: Path) -> None:
    """One file of 1,000 articles, and one of 10,000, plain and gzipped."""
    texts = read_texts(news)[:1000]
    flags = ["--model", capitals.save(work / "model"), "--skip-words"]
    paths = {}
    for times in (1, 10):
        copies = [f"{text} {number}" for number in range(times) for text in texts]
        plain = paths["plain", times] = write_texts(work / f"{times}.jsonl", copies)
        paths["gzip", times] = plain.with_suffix(".jsonl.gz")
        paths["gzip", times].write_bytes(gzip.compress(plain.read_bytes(), 1))
    for form in ("plain", "gzip"):
        small, large = (
            run_cold("run", paths[form, times], "--output", work / f"{form}{times}", *flags)
            for times in (1, 10)
        )
        print(f"{form}: {_growth(small, large)}")
    spread = run_cold("run", paths["plain", 10], "--output", work / "two", "--workers", 2, *flags)
    print("the large plain file on two workers:", spread)


def gazetteer(news: Path, work: Path) -> None:
    """The bundled model, with and without a million names made of the news' capitalised tokens."""
    texts = read_texts(news)
    tokens = {t for text in texts[:1000] for each in split_sentences(text) for t in each.tokens[1:]}
    words, rng = (
        sorted(token for token in tokens if token.istitle() and token.isalpha()),
        random.Random(0),
    )

    def rows() -> Iterator[str]:
        yield "name,label,id\n"
        for number in range(1_000_000):
            size = 1 if number < 2000 else rng.choice((2, 3, 3, 4))
            name, label = " ".join(rng.sample(words, size)), rng.choice(("PER", "LOC", "ORG"))
            yield f"{name},{label},Q{number}\n"

    path = work / "names.csv"
    path.write_text("".join(rows()), encoding="utf-8")
    print("loading:", run_cold("tag", "Huế", "--model", path))

    def tokens_of(number: int, *flags: object) -> float:
        summary = run_warm(texts[number::4][: 60 if number else 2], *flags)
        return float(summary["counts"]["tokens"])

    contenders = {"without": tokens_of, "with": lambda n: tokens_of(n, "--gazetteer", path)}
    race(contenders, 3, "tokens/s")


def driver(news: Path, work: Path) -> None:
    """The driver's share of the CPU time, on 100,000 articles in a hundred files."""
    texts = cycle(read_texts(news))
    (work / "news").mkdir()
    for day in range(100):
        copies = [f"{text} {day}" for text in islice(texts, 1000)]
        write_texts(work / f"news/{day}.jsonl", copies)
    flags = ["--model", capitals.save(work / "model"), "--skip-words", "--workers", 2]
    cost = run_cold("run", work / "news", "--output", work / "out", *flags)
    own, workers = cost.own_cpu_seconds, cost.children_cpu_seconds
    print(f"{cost}; CPU: driver {own:.1f} s, workers {workers:.1f} s, {own / workers:.1%}")
    print_stages(last_summary(work / "out"))


def update(news: Path, work: Path) -> None:
    """A night of 200 articles, and a correction, on 100,000 articles and on a million."""
    path = write_texts(work / "night.jsonl", read_texts(news)[:200])
    flags = ["--model", capitals.save(work / "model"), "--skip-words"]
    costs = []
    for articles in (100_000, 1_000_000):
        output, fixes = work / str(articles), work / "fixes.csv"
        print(f"{articles:,} articles:", fill_folder(output, 10 * articles, per_document=10))
        night = run_cold("run", path, "--output", output, *flags)
        print_stages(last_summary(output))
        with nerbeam.open(output) as folder:
            [(name,)] = folder.duckdb.sql(_RARE_NAME).fetchall()
        fixes.write_text(f"action,name,label,to\nrename,{name},PER,Orla Quill\n", encoding="utf-8")
        costs.append((night, run_cold("resolve", output, "--corrections", fixes)))
    for what, small, large in zip(["a night", "a correction"], *costs, strict=True):
        print(f"{what}: {_growth(small, large)}")


def append(news: Path, work: Path) -> None:
    """100 lines that are added to a file of 50,000, against 100 lines in a new file."""
    texts = (f"{text[:400]} {number}" for number, text in enumerate(cycle(read_texts(news))))
    (work / "news").mkdir()
    grown = write_texts(work / "news/0.jsonl", [*islice(texts, 50_000)])
    command = ["run", work / "news", "--output", work / "out", "--skip-words"]
    command += ["--model", capitals.save(work / "model")]
    run_cold(*command)
    for number in (1, 2, 3):
        write_texts(work / f"news/{number}.jsonl", [*islice(texts, 100)])
        new = run_cold(*command)
        with grown.open("ab") as file:
            file.write(write_texts(work / "added", [*islice(texts, 100)]).read_bytes())
        print("a new file; added lines:", _growth(new, run_cold(*command)))


def _growth(small: Cost, large: Cost) -> str:
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    return f"{small}; {large}; time x{time:.2f}, memory x{memory:.2f}"


BENCHMARKS = {
    "small-files": small_files,
    "tenfold": tenfold,
    "gazetteer": gazetteer,
    "driver": driver,
    "update": update,
    "append": append,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=BENCHMARKS)
    parser.add_argument("news", type=Path, help="a folder of articles")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        BENCHMARKS[args.benchmark](args.news, Path(folder))
