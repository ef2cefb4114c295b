"""Grow a lifelong CRF's knowledge from a domain's unlabelled articles."""

import argparse
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..text.errors import UsageError
from .reading_flags import add_reading_flags, read_options_from

if TYPE_CHECKING:
    from ..text.records import Sentence

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="a file, folder or glob of articles")
    add("--model", type=Path, required=True, metavar="DIR", help="its knowledge.json is rewritten")
    add("--domain", required=True, metavar="NAME", help="what the articles are about")
    add_reading_flags(parser)


def execute(args: argparse.Namespace) -> int:
    from ..models.crf.lifelong import learn_in_place
    from ..text.normalize import name_key

    domain = name_key(args.domain)
    if not domain or args.domain_field:
        raise UsageError("name the articles' one domain with --domain, and no --domain-field")
    if not args.model.is_dir():
        raise UsageError(f"model {args.model}: no such folder")
    before, after = learn_in_place(args.model, domain, _sentences(args))
    known = after.labels()
    print(f"{len(after.domains[domain]):,} names found in {domain}")
    print(f"{len(known):,} names known, {len(known.keys() - before.labels().keys()):,} of them new")
    return 0


def _sentences(args: argparse.Namespace) -> Iterator["Sentence"]:
    from ..models.info import read_model_info
    from ..pipeline.planning.inputs import read_inputs
    from ..text.language import identify_language
    from ..text.sentences import split_document
    from ..text.words import segment_words

    languages = read_model_info(args.model).languages
    skipped = 0
    for document in read_inputs(args.inputs, read_options_from(args)):
        lang = document.lang or identify_language(document.text, languages)
        if lang in languages:
            sentences = split_document(document)
            yield from map(segment_words, sentences) if lang == "vi" else sentences
        else:
            skipped += 1
    if skipped:
        _log.warning("skipped %d articles in languages that the model lacks", skipped)
