"""Flags and value types that several commands share."""

import argparse
import math
from typing import TYPE_CHECKING

from ..models.hardware import DEVICES, PRECISIONS
from ..text.tags import EXTRA_VALUE_LABELS, VALUE_LABELS, value_labels

if TYPE_CHECKING:
    from ..pipeline.scoring.gold import Labels
    from ..transforms.settings import Tagging

GATE_FAILED = 3
Flags = argparse._ActionsContainer


def positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def fraction(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1, such as 0.8")
    return value


def non_negative(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 up, such as 2.5")
    return value


def pair(text: str) -> tuple[str, str]:
    key, _, value = text.rpartition("=")
    if not key or not value:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return key, value


def add_device(parser: Flags) -> None:
    parser.add_argument("--device", choices=DEVICES, default="auto")


def add_model_flags(parser: Flags) -> None:
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        metavar="[LANG=]NAME",
        help="bundled (the default), fast, a folder, a URL or a Hugging Face NAME[@REVISION]; "
        "one per language",
    )
    parser.add_argument(
        "--segmenter",
        action="append",
        default=[],
        metavar="DIR",
        help="an HMM that finds its language's words (default: underthesea, for Vietnamese)",
    )
    add_device(parser)
    parser.add_argument(
        "--precision",
        choices=PRECISIONS,
        default="auto",
        help="auto picks the fastest faithful one for this machine",
    )
    parser.add_argument(
        "--min-score", type=fraction, default=0.0, metavar="S", help="drop mentions scored below S"
    )
    parser.add_argument(
        "--gazetteer", metavar="FILE", help="your names: CSV, TSV or Parquet with name, label, id"
    )
    parser.add_argument(
        "--patterns",
        default="",
        metavar="all|LABEL,...",
        help=f"also find {', '.join(VALUE_LABELS)} (all), {', '.join(EXTRA_VALUE_LABELS)}",
    )


def tagging_from(args: argparse.Namespace, *, words: bool) -> "Tagging":
    """The settings that `add_model_flags` asked for, with their models found and checked."""
    from ..models.loading import choose_gazetteer, choose_models, choose_segmenters
    from ..models.tagger import Runtime
    from ..store.storage import Storage
    from ..transforms.settings import Tagging

    storage = Storage(tuple(args.beam_flags))
    return Tagging(
        models=choose_models(args.model, storage),
        runtime=Runtime(device=args.device, precision=args.precision),
        min_score=args.min_score,
        words=words,
        segmenters=choose_segmenters(args.segmenter, storage),
        gazetteer=choose_gazetteer(args.gazetteer, storage) if args.gazetteer else None,
        patterns=value_labels(args.patterns),
    )


def add_label_map(parser: Flags) -> None:
    parser.add_argument(
        "--map-label",
        type=pair,
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="rename a label; OLD=O drops it",
    )


def add_scoring_flags(parser: Flags) -> None:
    add_label_map(parser)
    parser.add_argument("--labels", default="", metavar="LABEL,...", help="score only these")
    parser.add_argument("--min-f1", type=fraction, metavar="F", help="exit 3 if F1 is below F")


def labels_from(args: argparse.Namespace) -> "Labels":
    from ..pipeline.scoring.gold import Labels

    return Labels(renamed=dict(args.map_label), only=args.labels.replace(",", " ").split())
