"""Tag one text, and print its mentions."""

import argparse
import json
import sys
from dataclasses import asdict

from ..text.errors import NerbeamError, UsageError
from .flags import add_model_flags, tagging_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    parser.add_argument("--json", action="store_true", help="print a JSON array of mentions")
    parser.add_argument("--lang", help="the text's language (default: identified)")
    add_model_flags(parser)


def execute(args: argparse.Namespace) -> int:
    from ..text.language import language_code
    from ..text.records import Article, Document
    from ..transforms.resolving import choose_resolving
    from ..transforms.shards import Shard
    from ..transforms.tagging import extract
    from ..transforms.unstored import mentions_and_facts

    tagging = tagging_from(args, words=False)
    text = args.text
    if text is None:
        if sys.stdin.isatty():
            raise UsageError("give a text, or pipe one in")
        text = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape")
    article = Article(Document(text=text, lang=language_code(args.lang or "")))
    if text.strip():
        (article,) = extract(Shard(articles=[article]), tagging).articles
    if article.error:
        raise NerbeamError(article.error.reason)
    resolving = choose_resolving(gazetteers=tagging.gazetteer_paths())
    mentions = mentions_and_facts(article, resolving)["mentions"]
    if args.json:
        print(json.dumps([asdict(each) for each in mentions], ensure_ascii=False, indent=2))
        return 0
    for each in mentions:
        name = ("" if each.parent is None else "  ") + " ".join(each.text.split())
        if note := each.value or each.kb_id:
            name += f"  = {note}"
        print(f"{each.start_char:>5}-{each.end_char:<5} {each.label:<5} {each.score:.2f}  {name}")
    return 0
