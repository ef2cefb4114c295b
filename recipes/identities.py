"""Makes the figures by which people are told from their namesakes.

python -m recipes.identities words DATA    # writes the word weights and the names' syllables
python -m recipes.identities fit GOLD...   # prints the weights for `dossier.FEATURES`
"""

import argparse
import csv
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
import regex

from benchmarks.labelled import read_lines
from nerbeam.formats.gold.people import read_people
from nerbeam.knowledge.identities import dossier
from nerbeam.knowledge.identities.dossier import FEATURES, Dossier
from nerbeam.knowledge.identities.sense import Sense
from nerbeam.knowledge.identities.wording import RAREST, WEIGHTS_FILE, terms_of, words_of
from nerbeam.knowledge.languages import LANGUAGES, data_file
from nerbeam.knowledge.rarity import PLACES, SYLLABLES_FILE, rarity
from nerbeam.models.loading import choose_models
from nerbeam.pipeline.scoring.people import gold_senses
from nerbeam.text.language import is_vietnamese_syllable
from nerbeam.text.normalize import name_key
from nerbeam.text.records import FIELDS
from nerbeam.transforms.settings import Tagging

# A term in fewer articles than this has the greatest weight, and is not listed.
_LEAST_ARTICLES = 12
# Headlines are many and short.
_HEADLINE_STEP = 3
_AFTER_ADDRESS = regex.compile(
    r"\b(?:[Ôô]ng|[Bb]à|anh|[Cc]hị|cáo|can) ((?:\p{Lu}\p{Ll}*\b ?){3,4})(?!\p{Lu})"
)
_LEAST_BEARERS = 3
_DRAWS = 12
# How hard the fit is pulled towards the weights in the code, which a few hundred articles need.
_PULL = 0.004
# Gold is drawn from the commonest names, and a wrong join is worse than a missed one.
_WRONG_JOIN_COST = 3.0


def texts(data: Path, lang: str) -> Iterator[str]:
    for path in sorted(data.glob(f"recent/{lang}_*")):
        step = _HEADLINE_STEP if "vi_headlines" in path.name else 1
        for number, article in enumerate(read_lines(path)):
            if number % step == 0:
                yield "\n".join(article.get(field) or "" for field in FIELDS)


def write_word_weights(data: Path, lang: str) -> None:
    each = [np.unique(terms_of(words_of(text))) for text in texts(data, lang)]
    terms, counts = np.unique(np.concatenate(each), return_counts=True)
    terms, counts = terms[counts >= _LEAST_ARTICLES], counts[counts >= _LEAST_ARTICLES]
    rarest = np.log(len(each) / (_LEAST_ARTICLES / 2))
    weights = np.ceil(RAREST * np.log(len(each) / counts) / rarest).astype(np.uint32)
    np.save(data_file(lang, WEIGHTS_FILE), (terms << 8 | weights).astype("<u4"))


def write_syllables(data: Path) -> None:
    """Each distinct name counts once, so that the famous do not make theirs common."""
    found = {name_key(name) for text in texts(data, "vi") for name in _AFTER_ADDRESS.findall(text)}
    counts: dict[str, Counter[str]] = {place: Counter() for place in PLACES}
    for family, *middle, given in (name.split() for name in found if name.count(" ") > 1):
        if all(len(each) > 1 and is_vietnamese_syllable(each) for each in (family, *middle, given)):
            for place, own in zip(PLACES, ([family], middle, [given]), strict=True):
                counts[place].update(own)
    with data_file("vi", SYLLABLES_FILE).open("w", encoding="utf-8", newline="") as file:
        for place, own in counts.items():
            listed = [each for each in sorted(own.items()) if each[1] >= _LEAST_BEARERS]
            rows = (
                (place, name, f"{count / own.total():.2e}") for name, count in [("", 1), *listed]
            )
            csv.writer(file, lineterminator="\n").writerows(rows)


def examples(people: dict[str, list[Sense]]) -> Iterator[tuple[list[float], bool]]:
    """Pairs of dossiers of any size, as grouping meets them, and whether they are of one person."""
    rng = random.Random(0)

    def gathered(senses: list[Sense]) -> Dossier:
        first, *others = (Dossier.of(sense, 1) for sense in senses)
        for other in others:
            first.absorb(other)
        return first

    def row(one: list[Sense], other: list[Sense]) -> list[float]:
        pair = gathered(one), gathered(other)
        own = rarity(one[0].key, is_vietnamese=one[0].is_vietnamese)
        return [1.0, min(own, dossier.MOST_RARITY), *(each.measure(*pair) for each in FEATURES)]

    def some(senses: list[Sense]) -> list[Sense]:
        return rng.sample(senses, rng.randint(1, len(senses)))

    by_name = defaultdict(list)
    for senses in people.values():
        by_name[senses[0].block].append(senses)
        for _ in range(min(_DRAWS, 2 * len(senses) - 2)):
            mixed, cut = rng.sample(senses, len(senses)), rng.choice([1, len(senses) // 2])
            yield row(mixed[:cut], some(mixed[cut:])), True
    for bearers in by_name.values():
        for one, other in combinations(bearers, 2):
            yield row(some(one), some(other)), False


def fit(people: dict[str, list[Sense]]) -> None:
    rows, is_same = map(np.array, zip(*examples(people), strict=True))
    start = np.array([dossier.BIAS, dossier.RARITY_WEIGHT, *(each.weight for each in FEATURES)])
    weights, costs = start.copy(), np.where(is_same, 1, _WRONG_JOIN_COST)
    pull = _PULL * costs.sum() / np.maximum(1, start**2)
    for _ in range(20):  # Newton's method
        chances = 1 / (1 + np.exp(-rows @ weights))
        slope = rows.T @ (costs * (chances - is_same)) + pull * (weights - start)
        curve = rows.T @ (rows * (costs * chances * (1 - chances))[:, None]) + np.diag(pull)
        weights -= np.linalg.solve(curve, slope)
    for name, weight in zip(["bias", "rarity", *(f.name for f in FEATURES)], weights, strict=True):
        print(f"{name:20} {weight:6.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("what", choices=["words", "fit"])
    parser.add_argument("paths", type=Path, nargs="+")
    args = parser.parse_args()
    if args.what == "words":
        write_syllables(args.paths[0])
        for lang in LANGUAGES:
            write_word_weights(args.paths[0], lang)
        return
    golds = [gold for path in args.paths for gold in read_people(path)]
    people = defaultdict(list)
    for person, sense in gold_senses(golds, Tagging(models=choose_models([])))[0]:
        if sense:
            people[person.person].append(sense)
    fit(people)


if __name__ == "__main__":
    main()
