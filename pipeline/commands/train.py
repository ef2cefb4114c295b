"""Train a model on gold files."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from ...text.errors import UsageError
from .flags import add_device, add_label_map, fraction, pair, positive_int


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", nargs="+", type=Path, metavar="GOLD", help="a labelled file, or a folder of them")
    add("--arch", choices=["transformer"], default="transformer")
    add("--output", type=Path, required=True, metavar="DIR", help="the model folder to write")
    add(
        "--dev",
        type=Path,
        action="append",
        default=[],
        metavar="GOLD",
        help="scored each epoch; calibrates scores",
    )
    add(
        "--base",
        default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        metavar="NAME",
        help="the checkpoint to start from; `bundled` is ours (default: %(default)s)",
    )
    add_label_map(parser)
    add(
        "--share",
        type=pair,
        action="append",
        default=[],
        metavar="GOLD=FRACTION",
        help="draw only this fraction of a corpus in each epoch",
    )
    add("--epochs", type=positive_int, default=3, metavar="N")
    add("--learning-rate", type=fraction, default=1.5e-4, metavar="RATE")
    add("--batch-pieces", type=positive_int, default=1024, metavar="N", help="pieces in a batch")
    add(
        "--context-pieces",
        type=int,
        default=128,
        metavar="N",
        help="read neighbouring sentences together up to N pieces; 0 reads each alone",
    )
    add("--augment", action="store_true", help="swap names, and vary case and diacritics")
    add("--vocabulary-size", type=positive_int, metavar="N", help="keep the N most useful pieces")
    add(
        "--vocabulary-text",
        action="append",
        default=[],
        metavar="INPUT",
        help="unlabelled articles that also count in choosing those pieces",
    )
    add("--int8", action="store_true", help="store the weights in a quarter of the space")
    add("--seed", type=int, default=0)
    add_device(parser)


def execute(args: argparse.Namespace) -> int:
    from ...models.checkpoints import find_checkpoint
    from ...models.training.corpus import Corpus, label_article
    from ...text.gold import read_gold

    if (args.output / "config.json").exists():
        raise UsageError(f"{args.output} already holds a model; choose another --output")
    try:
        shares = {Path(path): fraction(share) for path, share in args.share}
    except argparse.ArgumentTypeError as error:
        raise UsageError(f"--share: {error}") from error
    if unknown := set(shares) - set(args.gold):
        raise UsageError(f"--share names {unknown.pop()}, which is not among the gold files")

    def corpus(path: Path) -> Corpus:
        articles = [label_article(document) for document in read_gold(path, dict(args.map_label))]
        if not articles:
            raise UsageError(f"{path} holds no gold documents")
        return Corpus(name=str(path), articles=articles, share=shares.get(path, 1.0))

    corpora, dev = [*map(corpus, args.gold)], [*map(corpus, args.dev)]
    base = find_checkpoint(args.base)

    from ...models.training.train import TrainingSettings, train_transformer

    scores = train_transformer(
        corpora,
        dev,
        base=base,
        output=args.output,
        settings=TrainingSettings(
            **{name: getattr(args, name) for name in TrainingSettings.__dataclass_fields__}
        ),
        device=args.device,
        vocabulary_tokens=_tokens(args.vocabulary_text),
    )
    for name, f1 in scores.items():
        print(f"F1 {f1:.4f} on {name}")
    print(f"Saved the model in {args.output}")
    return 0


def _tokens(inputs: list[str]) -> Iterator[str]:
    from ...store.storage import Storage
    from ...text.formats.records import ReadOptions
    from ...text.sentences import split_document
    from ...transforms.reading import read_documents
    from ..inputs import list_inputs

    for file in (
        file for each in list_inputs(inputs, Storage(), ReadOptions()) for file in each.files
    ):
        for document in read_documents(file):
            yield from (token for each in split_document(document) for token in each.tokens)
