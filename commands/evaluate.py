"""Score a model, or another system's output, on gold files."""

import argparse
from pathlib import Path

from ..text.errors import UsageError
from .flags import GATE_FAILED, add_model_flags, add_scoring_flags, labels_from, tagging_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", nargs="+", type=Path, metavar="GOLD", help="a labelled file, or a folder of them")
    add("--output", required=True, metavar="DIR")
    add_model_flags(parser)
    add("--predictions", type=Path, metavar="FILE", help="score this output, in any gold format")
    add("--baseline", metavar="NAME", help="a model or gazetteer to compare with")
    add_scoring_flags(parser)
    add(
        "--kb",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="your own base",
    )
    add(
        "--trained-on",
        type=Path,
        action="append",
        metavar="GOLD",
        help="score names seen and unseen in this training data apart",
    )
    add(
        "--respell",
        choices=["lower", "no-diacritics", "lower-no-diacritics", "capitals"],
        action="append",
        default=[],
        help="also score the text spelt this way",
    )
    add("--own-tokens", action="store_true", help="keep a column file's sentences and tokens")
    add("--no-viterbi", action="store_true", help="take each of those tokens' likeliest tag")


def execute(args: argparse.Namespace) -> int:
    from ..pipeline.scoring.evaluate import evaluate
    from ..pipeline.scoring.settings import EvaluationSettings
    from ..web.reports.writing import write_evaluation_report

    decodes = args.gazetteer or args.patterns or args.min_score
    if args.predictions and (args.model or args.respell or decodes):
        raise UsageError("--predictions stands in for a model, so it takes no flags for tagging")
    if args.no_viterbi and decodes:
        raise UsageError("--no-viterbi takes no --gazetteer, --patterns or --min-score")
    settings = EvaluationSettings(
        gold=args.gold,
        output=args.output,
        tagging=tagging_from(args, words=False),
        labels=labels_from(args),
        min_f1=args.min_f1,
        predictions=args.predictions,
        baseline=args.baseline,
        trained_on=args.trained_on or (),
        respell=args.respell,
        own_tokens=args.own_tokens or args.no_viterbi,
        viterbi=not args.no_viterbi,
        bases=args.kb,
    )
    return 0 if evaluate(settings, write_evaluation_report) else GATE_FAILED
