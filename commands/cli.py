"""The `nerbeam` command. Exit status: 0 done, 1 failed, 2 wrong call, 3 a gate failed."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from ..pipeline.terminal import configure_logging, printable, printable_output
from ..text.errors import DEBUG_VARIABLE, UsageError, describe
from ..text.interrupts import interruptible
from . import (
    aggregate,
    browse,
    evaluate,
    export,
    forget,
    kb,
    learn,
    resolve,
    run,
    sample,
    screen,
    show,
    tag,
    train,
)
from .config_file import with_config

_COMMANDS = {
    module.__name__.rpartition(".")[2]: module
    for module in (
        *(run, resolve, show, browse, screen, kb, tag, evaluate, train, learn),
        *(export, forget, sample, aggregate),
    )
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def main(argv: Sequence[str] | None = None) -> int:
    configure_logging()
    try:
        with interruptible():
            args = _parse(sys.argv[1:] if argv is None else list(argv))
            with printable_output():
                status: int = _COMMANDS[args.command].execute(args)
        return status
    except KeyboardInterrupt:
        print("nerbeam: interrupted; the same command goes on from here", file=sys.stderr)
        return 1
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if os.environ.get(DEBUG_VARIABLE):
            raise
        print(f"nerbeam: {printable(describe(error, with_list=True))}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="nerbeam",
        description="Named entities from Vietnamese and English news, as Parquet tables.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, module in _COMMANDS.items():
        module.add_arguments(
            commands.add_parser(
                name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
            )
        )
    if argv == ["--version"]:
        from importlib.metadata import version

        print(f"nerbeam {version('nerbeam')}")
        parser.exit()
    if argv[:1] == ["run"]:
        argv = ["run", *with_config(commands.choices["run"], argv[1:])]
    args, unknown = parser.parse_known_args(argv)
    if unknown and not hasattr(_COMMANDS[args.command], "TAKES_BEAM_FLAGS"):
        raise UsageError(f"unknown argument {unknown[0]}; see nerbeam {args.command} --help")
    args.beam_flags = unknown
    return args
