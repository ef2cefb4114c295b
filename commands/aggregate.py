"""Merge several workers' labels into one gold file."""

import argparse
import logging
from pathlib import Path

from ..text.errors import UsageError
from .flags import fraction

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("labels", type=Path, metavar="LABELS", help="a Label Studio export, matrix, folder or zip")
    add("--output", type=Path, required=True, metavar="FILE", help="a .jsonl or .conll file")
    add("--method", choices=["sequence", "ability", "majority"], default="sequence")
    add = parser.add_argument_group("abilities").add_argument
    add("--abilities", type=Path, metavar="FILE", help="a CSV of each worker's base ability")
    add("--test-questions", type=Path, metavar="GOLD", help="items whose answers are known")
    add("--eta", type=fraction, default=0.5, help="accuracy against agreement (default: 0.5)")
    add(
        "--lambda",
        type=fraction,
        default=0.8,
        dest="lambda_",
        metavar="LAMBDA",
        help="working against base ability (default: 0.8)",
    )
    add("--drop-below", type=fraction, default=0.25, metavar="ABILITY", help="default: 0.25")


def execute(args: argparse.Namespace) -> int:
    from ..formats.gold import read_gold
    from ..labelling.crowd import writing
    from ..labelling.crowd.abilities import mark_questions, read_abilities
    from ..labelling.crowd.ability import AbilitySettings
    from ..labelling.crowd.consensus import aggregate
    from ..labelling.crowd.reading import read_crowd
    from ..pipeline.running.summary import plural
    from ..store.storage import Storage

    writers = {".jsonl": writing.gold_json_lines, ".conll": writing.gold_columns}
    if not (write_gold := writers.get(args.output.suffix.lower())):
        raise UsageError("--output must end in .jsonl or .conll")
    if args.output.resolve() == args.labels.resolve():
        raise UsageError("--output would replace the workers' labels; choose another name")
    abilities = read_abilities(args.abilities) if args.abilities else {}
    crowd = read_crowd(args.labels)
    items, notes = crowd.items, list(crowd.notes)
    if args.test_questions:
        items = mark_questions(items, read_gold(args.test_questions))
        if not any(item.is_question for item in items):
            raise UsageError(f"no item has the text of a question in {args.test_questions}")
    usable = [bool(item.tokens and (item.answers or item.is_question)) for item in items]
    notes += [
        f"{item.document.doc_id}: left out, since nobody answered it"
        for item, is_usable in zip(items, usable, strict=True)
        if not is_usable
    ]
    items = [item for item, is_usable in zip(items, usable, strict=True) if is_usable]
    if not any(item.answers for item in items):
        raise UsageError(f"{args.labels} holds no worker's answer")

    settings = AbilitySettings(eta=args.eta, lambda_=args.lambda_, drop_below=args.drop_below)
    consensus = aggregate(items, args.method, abilities, settings)
    if strangers := sorted(abilities.keys() - {each.worker for each in consensus.workers}):
        notes.append(f"--abilities names workers who gave no answer: {', '.join(strangers)}")
    files = {
        args.output: "".join(write_gold(consensus)),
        args.output.with_suffix(".workers.csv"): writing.workers_table(consensus),
        args.output.with_suffix(".disputed.csv"): writing.disputes_table(items, consensus),
        args.output.with_suffix(".notes.log"): "".join(f"{note}\n" for note in notes),
    }
    for path, content in files.items():
        Storage().write(str(path), content.encode())
    names = plural(sum(map(len, consensus.spans)), "name")
    print(
        f"{plural(len(items), 'item')} with {names}, by {plural(len(consensus.workers), 'worker')}"
    )
    print("Wrote", *files, sep="\n  ")
    if notes:
        _log.warning("warning: %s, such as: %s", plural(len(notes), "note"), notes[-1])
    return 0
