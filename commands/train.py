"""Train a model on gold files, or on what a teacher makes of unlabelled text."""

import argparse
import os
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..models.info import INFO_FILE, read_model_info
from ..models.training.settings import (
    ADAPTER_DEFAULTS,
    SETTINGS,
    BilstmSettings,
    CrfSettings,
    HmmSettings,
    TransformerSettings,
)
from ..text.errors import UsageError
from .flags import add_device, add_label_map, fraction, non_negative, pair, positive_int

if TYPE_CHECKING:
    from ..models.training.corpus import Corpus, Unlabelled
    from ..models.training.judging import Judge

_DEFAULTS = {
    arch: {field.name: field.default for field in fields(kind)} for arch, kind in SETTINGS.items()
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    repeat = partial(add, action="append", default=[])
    add("gold", nargs="*", type=Path, metavar="GOLD", help="a labelled file, or a folder of them")
    add("--arch", type=str.lower, choices=SETTINGS, default="transformer")
    add("--output", type=Path, required=True, metavar="DIR", help="the model folder to write")
    repeat("--dev", type=Path, metavar="GOLD", help="scored while training; calibrates scores")
    add_label_map(parser)
    add(
        "--unlabelled",
        action="extend",
        nargs="+",
        default=[],
        metavar="INPUT",
        help="articles for the teachers to label",
    )
    repeat("--share", type=pair, metavar="GOLD=FRACTION", help="draw only so much in each epoch")
    repeat("--vocabulary-text", metavar="INPUT", help="articles that count for --vocabulary-size")
    add_device(parser)
    _add_settings(parser)


def _add_settings(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("settings", "In brackets: the --arch, and its default.")

    def add(flag: str, purpose: str, **options: Any) -> None:
        name = flag[2:].replace("-", "_")
        takers = (
            f"{arch} {own[name] or ''}".strip() for arch, own in _DEFAULTS.items() if name in own
        )
        described = f"{purpose} [{', '.join(takers)}]"
        group.add_argument(flag, default=argparse.SUPPRESS, help=described, **options)

    count = partial(add, type=positive_int, metavar="N")
    switch = partial(add, action="store_true")
    add("--epochs", "passes over the text; 0 fits only the exits", type=int, metavar="N")
    add("--learning-rate", "at its peak", type=fraction, metavar="RATE")
    add("--seed", "of all that is random", type=int, metavar="N")
    add("--base", "the checkpoint to start from; `bundled` is ours", metavar="NAME")
    switch("--adapter", "freeze the base, and save only a small change to it")
    count("--batch-pieces", "pieces in a batch")
    add("--context-pieces", "read sentences together up to N pieces", type=int, metavar="N")
    add("--relabel-below", "one label for a name in an article", type=fraction, metavar="SCORE")
    switch("--augment", "swap names, and vary case and diacritics")
    count("--vocabulary-size", "keep the N most useful pieces")
    switch("--int8", "store the weights in a quarter of the space")
    add("--vocabulary-from", "take this checkpoint's pieces before keeping N", metavar="NAME")
    add(
        "--teacher",
        "learn from its probabilities; several are averaged",
        action="append",
        metavar="MODEL",
    )
    switch("--only-gold-labels", "drop the labels that only the base or a teacher has")
    switch("--capitals", "read capitals in their usual case, with a mark")
    add(
        "--exits",
        "let sure pieces skip layers; the default with --unlabelled",
        action=argparse.BooleanOptionalAction,
    )
    add("--exit-doubt", "the most with which a plain piece stops", type=fraction, metavar="P")
    add("--exit-name-doubt", "the same for a piece in a name", type=fraction, metavar="P")
    count("--exit-neighbours", "pieces on each side that an unsure one keeps going")
    switch("--words", "learn words instead of names, for --segmenter")
    add("--l2", "the penalty on the squared weights", type=non_negative, metavar="C")
    add("--treebank", "CoNLL-U, or a model whose parser is reused", type=Path, metavar="PATH")
    count("--batch-sentences", "sentences in a batch")
    count("--width", "of the embeddings and layers")
    add("--dropout", "the share of values that is dropped", type=fraction, metavar="RATE")
    switch("--bigrams", "also embed each pair of neighbouring tokens")
    add("--embeddings", "start from this transformer's embeddings", metavar="NAME")
    count("--layers", "encoder layers")
    switch("--no-bilstm", "put the CRF straight on the encoder")
    switch("--feed-forward", "keep the feed-forward block instead of convolutions")
    add("--join", "how a sublayer's output joins its input", choices=["sum", "concat"])


def execute(args: argparse.Namespace) -> int:
    from ..formats.gold import read_gold
    from ..models.training.corpus import Corpus, label_articles, sentences_of
    from ..models.training.judging import Judge
    from ..models.training.words import read_words

    settings, shares = _settings(args), _shares(args)
    if any((args.output / name).exists() for name in ("config.json", INFO_FILE)):
        raise UsageError(f"{args.output} already holds a model; choose another --output")
    nearest = next(each for each in [args.output, *args.output.absolute().parents] if each.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise UsageError(f"--output: {nearest} is not a folder that can be written to")

    def corpus(path: Path) -> Corpus:
        if "words" in args:
            articles = read_words(path)
        else:
            articles = label_articles(read_gold(path, dict(args.map_label)))
        if not articles:
            raise UsageError(f"{path} holds no gold documents")
        return Corpus(name=str(path), articles=articles, share=shares.get(path, 1.0))

    corpora, judge = [*map(corpus, args.gold)], Judge([*map(corpus, args.dev)])
    if not args.unlabelled and not any(sentence.outer for sentence in sentences_of(corpora)):
        raise UsageError("the gold files hold no names to learn from")
    _train(corpora, judge, settings, shares, args)
    for name, f1 in judge.f1.items():
        print(f"F1 {f1:.4f} on {name}")
    print(f"Saved the model in {args.output}")
    return 0


def _settings(args: argparse.Namespace) -> object:
    own = _DEFAULTS[args.arch]
    given = {name for each in _DEFAULTS.values() for name in each if name in args}
    foreign = given - set(own)
    if args.share and "seed" not in own:
        foreign.add("share")
    if args.unlabelled and "teacher" not in own:
        foreign.add("unlabelled")
    if foreign:
        raise UsageError(f"--{min(foreign).replace('_', '-')} is not for --arch {args.arch}")
    if getattr(args, "learning_rate", None) == 0 or getattr(args, "dropout", None) == 1:
        raise UsageError("with --learning-rate 0 or --dropout 1, nothing is learnt")
    if args.vocabulary_text and "vocabulary_size" not in given:
        raise UsageError("--vocabulary-text needs --vocabulary-size")
    if not args.gold and not args.unlabelled:
        raise UsageError("give gold files, or a --teacher and --unlabelled text")
    stated = {name: getattr(args, name) for name in given}
    models = {*stated.get("teacher", ()), *filter(None, [stated.get("base")])}
    if stated.get("epochs", 1) < (0 if args.unlabelled else 1):
        raise UsageError("--epochs must be 1 or more, or 0 with --unlabelled")
    if stated.get("adapter"):
        stated = ADAPTER_DEFAULTS | stated
    elif not args.gold and len(models) == 1:
        is_reshaped = given & {"layers", "width", "capitals", "vocabulary_size"}
        stated = ({"base": min(models)} if is_reshaped else _for_speeding_up(*models)) | stated
    return SETTINGS[args.arch](**stated)


def _for_speeding_up(teacher: str) -> dict[str, Any]:
    """The defaults when a model is its own student: it only gains exits, and keeps its weights."""
    from ..models.checkpoints import find_checkpoint

    info = read_model_info(find_checkpoint(teacher))
    return {
        "base": teacher,
        "epochs": 0,
        "learning_rate": 2e-5,
        "context_pieces": info.context_pieces,
        "relabel_below": info.relabel_below,
    }


def _shares(args: argparse.Namespace) -> dict[Path, float]:
    try:
        shares = {Path(path): fraction(share) for path, share in args.share}
    except argparse.ArgumentTypeError as error:
        raise UsageError(f"--share: {error}") from error
    if unknown := set(shares) - {*args.gold, *map(Path, args.unlabelled)}:
        raise UsageError(
            f"--share names {unknown.pop()}, which is not among the gold or unlabelled files"
        )
    return shares


def _train(
    corpora: Sequence["Corpus"],
    judge: "Judge",
    settings: object,
    shares: dict[Path, float],
    args: argparse.Namespace,
) -> None:
    match settings:
        case HmmSettings():
            from ..models.hmm.train import train_hmm

            train_hmm(corpora, judge, args.output, settings)
        case CrfSettings():
            from ..models.crf.train import train_crf

            train_crf(corpora, judge, args.output, settings)
        case BilstmSettings():
            from ..models.neural.train import train_neural

            train_neural(corpora, judge, args.output, settings, args.device)
        case TransformerSettings():
            from ..models.training.train import Material, train_transformer

            material = Material(
                gold=corpora,
                unlabelled=[
                    _unlabelled(each, shares.get(Path(each), 1.0), sample=not settings.epochs)
                    for each in args.unlabelled
                ],
                renamed=dict(args.map_label),
                vocabulary_tokens=_tokens(args.vocabulary_text),
            )
            train_transformer(material, judge, args.output, settings, args.device)


def _unlabelled(name: str, share: float, *, sample: bool) -> "Unlabelled":
    from ..formats.articles.raw import ReadOptions
    from ..models.training.corpus import Unlabelled, unlabelled_articles
    from ..models.training.exits import enough_for_exits
    from ..pipeline.planning.inputs import read_inputs

    documents = [*read_inputs([name], ReadOptions())]
    return Unlabelled(
        name, unlabelled_articles(enough_for_exits(documents) if sample else documents), share
    )


def _tokens(inputs: list[str]) -> Iterator[str]:
    from ..formats.articles.raw import ReadOptions
    from ..pipeline.planning.inputs import read_inputs
    from ..text.sentences import split_document

    for document in read_inputs(inputs, ReadOptions()):
        yield from (token for each in split_document(document) for token in each.tokens)
