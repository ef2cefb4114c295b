"""`--config FILE`: a night's flags, in TOML."""

import argparse
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..text.errors import UsageError

_PATHS = "inputs output input-root gazetteer kb corrections gold segmenter".split()
_LISTS = ("patterns", "labels")


def with_config(parser: argparse.ArgumentParser, argv: Sequence[str]) -> list[str]:
    """The arguments, with the file's settings for the flags that they do not give themselves."""
    finder = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    finder.add_argument("--config", type=Path, nargs="?")
    if not (path := finder.parse_known_args(argv)[0].config):
        return list(argv)
    try:
        stated = tomllib.loads(path.expanduser().read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"--config {path}: {error}") from error
    given = {each.partition("=")[0] for each in argv}
    flags = []
    for name, value in _settings(stated, parser):
        values = value if isinstance(value, list) else [value]
        if name in _PATHS or name == "model":
            values = [_beside(path, str(each), must_exist=name == "model") for each in values]
        if name == "inputs":
            parser.set_defaults(inputs=values)
        elif f"--{name}" in given or value is False:
            continue
        elif value is True:
            flags.append(f"--{name}")
        elif name in _LISTS:
            flags.append(f"--{name}={','.join(map(str, values))}")
        elif len(values) > 1 and _takes_one_value(parser, name):
            raise UsageError(f"--config {path}: {name} takes one value")
        else:
            flags += [f"--{name}={each}" for each in values]
    return [*flags, *argv]


def _settings(stated: Mapping[str, Any], parser: argparse.ArgumentParser) -> Iterator[Any]:
    """Each flag's name and value. Tables only group them, unless they are named after a flag."""
    for key, value in stated.items():
        own = key.lower().lstrip("-").replace("_", "-").replace(" ", "-")
        own = "inputs" if own == "input" else own
        is_ours = own == "inputs" or f"--{own}" in parser._option_string_actions
        if not isinstance(value, dict):
            yield own if is_ours else key.lstrip("-"), value  # Beam's flags keep their spelling
        elif is_ours:
            yield own, [f"{name}={each}" for name, each in value.items()]
        else:
            yield from _settings(value, parser)


def _takes_one_value(parser: argparse.ArgumentParser, name: str) -> bool:
    return isinstance(parser._option_string_actions.get(f"--{name}"), argparse._StoreAction)


def _beside(config: Path, name: str, *, must_exist: bool) -> str:
    """A relative path counts from the file, since cron starts in another folder."""
    if "://" in name or name.lower() == "none":
        return name
    # A model may be `LANG=NAME`, and its name may be one on a hub.
    lang, equals, own = name.rpartition("=") if must_exist else ("", "", name)
    path = config.expanduser().parent / Path(own).expanduser()
    return name if must_exist and not path.exists() else f"{lang}{equals}{path.absolute()}"
