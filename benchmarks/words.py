"""Scores the HMM segmenter beside jieba and underthesea: F1 of words with exactly the gold's ends.

python -m benchmarks.words DATA [--on dev]
"""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import jieba
import underthesea

from nerbeam.evaluation.counts import Counts, total
from nerbeam.models.loading import choose_segmenters, load_tagger
from nerbeam.models.tagger import Runtime, with_words
from nerbeam.models.training.words import written_words
from nerbeam.text.sentences import split_sentences

from .runs import run_quietly

Cut = Callable[[str], Sequence[str]]


def ranges(words: Sequence[str]) -> set[tuple[int, int]]:
    """Counted without spaces, which the systems treat differently."""
    sizes = [len("".join(word.split())) for word in words if word.strip()]
    return set(pairwise(accumulate(sizes, initial=0)))


def train_hmm(treebank: Path) -> Cut:
    with tempfile.TemporaryDirectory() as folder:
        run_quietly("train", treebank, "--arch", "hmm", "--words", "--output", folder)
        (spec,) = choose_segmenters([folder]).values()
        segmenter = load_tagger(spec, Runtime())
    return lambda text: [
        "".join(sentence.tokens[start:end])
        for sentence in with_words(segmenter, split_sentences(text))
        for start, end in sentence.word_ranges()
    ]


def compare(pattern: Path, on: str, gap: str, peers: dict[str, Cut]) -> None:
    train, test = (Path(str(pattern).format(split)) for split in ("train", on))
    gold = written_words(test)
    for name, cut in {"hmm": train_hmm(train), **peers}.items():
        counts = total(Counts.of(ranges(words), ranges(cut(gap.join(words)))) for words in gold)
        print(f"{test.name:<28}{name:<14}F1 {100 * counts.f1:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds uner-zh and ud-vi")
    parser.add_argument("--on", choices=["dev", "test"], default="test")
    args = parser.parse_args()
    compare(args.data / "uner-zh/zh_gsdsimp-ud-{}.iob2", args.on, "", {"jieba": jieba.lcut})
    peers = {"underthesea": lambda text: underthesea.word_tokenize(text, use_token_normalize=False)}
    compare(args.data / "ud-vi/vi_vtb-ud-{}.conllu", args.on, " ", peers)


if __name__ == "__main__":
    main()
