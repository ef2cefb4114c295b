"""Copies of CoNLL-2003's training articles with other names, so that a model reads the context.

Usage: python recipes/renamed.py DATA COPIES >renamed.conll
"""

import gzip
import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from nerbeam.formats.gold import read_gold
from nerbeam.models.training.corpus import Labelled, LabelledArticle, label_articles

Names = dict[str, list[str]]

SWAP_RATE = 0.7
LARGE_CITY = 150_000
KNOWN_CLUBS = 2000
_PLAIN = re.compile(r"[A-Z][A-Za-z]+( [A-Za-z]+){0,3}")
_CLUB_LETTERS = re.compile(r"\b[AFSC]\.?[A-Z]?\.?[CFK]\b\.?")
_CLASSES = {
    "person": r"human$",
    "team": r"(baseball|basketball|football|hockey|rugby \w+|cricket) (team|club)$",
    "body": r"business|enterprise|company|bank$|airline|party$|organization|agency|newspaper",
    "place": r"(state|province|region|county) of |island$|river$|big city$",
}


def rows(file: Path) -> Iterator[dict]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def read_names(kb: Path) -> Names:
    items = [each for each in rows(kb / "wikidata_names.jsonl.gz") if each.get("label_en")]
    names = {
        kind: [
            each["label_en"]
            for each in items
            if any(re.search(classes, name) for name in each.get("p31", []))
        ]
        for kind, classes in _CLASSES.items()
    }
    cities = rows(kb / "geonames_cities15000.jsonl.gz")
    names["place"] += [each["name"] for each in cities if each["population"] > LARGE_CITY]
    clubs = sorted(rows(kb / "football_teams.jsonl.gz"), key=lambda each: -each["external_ids"])
    names["team"] += [each["name"] for each in clubs[:KNOWN_CLUBS]]
    # A national team is a place in CoNLL.
    names["team"] = [
        _CLUB_LETTERS.sub("", each).strip() for each in names["team"] if "national" not in each
    ]
    countries = rows(kb / "countries.jsonl.gz")
    names["country"] = [each["en"][0] for each in countries if each["is_country"] and each["en"]]
    return {kind: sorted(filter(_PLAIN.fullmatch, {*found})) for kind, found in names.items()}


def other_name(name: str, label: str, sport: bool, names: Names, rng: random.Random) -> str:
    """A name of the same kind. Abbreviations and `MISC` have no list, and stay."""
    abbreviated = "." in name or (name.isupper() and len(name) <= 4)
    if label == "MISC" or abbreviated or rng.random() > SWAP_RATE:
        return name
    if label == "PER":
        person = rng.choice(names["person"])
        return person if " " in name else person.split()[-1]
    if label == "LOC":
        return rng.choice(names["country" if name.title() in names["country"] else "place"])
    if not sport:
        return rng.choice(names["body"])
    # Results name a club by its town.
    return rng.choice(names["place" if " " not in name and rng.random() < 0.3 else "team"])


def renamed(article: LabelledArticle, names: Names, rng: random.Random) -> Iterator[str]:
    """The article's lines. A name that is repeated gets the same replacement."""
    sport = "".join(article.sentences[0].tokens).isupper()
    chosen: dict[tuple[str, str], str] = {}

    def lines(sentence: Labelled) -> Iterator[str]:
        done = 0
        for span in sentence.outer:
            yield from (f"{token} O" for token in sentence.tokens[done : span.start])
            name = " ".join(sentence.tokens[span.start : span.end])
            key = (name.lower(), span.label)
            other = chosen.setdefault(key, other_name(name, span.label, sport, names, rng))
            other = name if other.lower() == name.lower() else other
            for index, token in enumerate((other.upper() if name.isupper() else other).split()):
                yield f"{token} {'I' if index else 'B'}-{span.label}"
            done = span.end
        yield from (f"{token} O" for token in sentence.tokens[done:])

    yield "-DOCSTART- O\n"
    for sentence in article.sentences:
        yield from [*lines(sentence), ""]


def main(data: Path, copies: int) -> None:
    names = read_names(data / "kb")
    rng = random.Random(0)
    for article in label_articles(read_gold(data / "conll2003/eng.train", {})) * copies:
        print(*renamed(article, names, rng), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
