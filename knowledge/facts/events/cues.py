"""The words that report an event, and what each needs around it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from ...languages import any_of, classes, read_lists, words
from ..phrases.kinds import Kind
from ..phrases.lexicon import Lexicon, load_lexicon


class Voice(StrEnum):
    """The sections of `events.toml`, which says what each holds."""

    DONE_TO = "done_to"
    DONE_TO_OFFICE = "done_to_office"
    DOES = "does"
    DOES_IN_HEADLINE = "does_in_headline"
    MUTUAL = "mutual"
    NOUN = "nouns"
    NOUN_OF = "nouns_of"


@dataclass(frozen=True, slots=True)
class Cues:
    lexicon: Lexicon
    """That of posts, with the words of events laid over it."""
    senses: Mapping[str, Mapping[Voice, str]]
    """For each cue, the type of event that it reports in each voice."""
    lists: Mapping[str, frozenset[str]]
    any_cue: re.Pattern[str]
    """Finds the first word of some cue, so that most sentences need not be read."""

    def has(self, name: str, key: str) -> bool:
        return key in self.lists.get(name, ())


@cache
def load_cues(lang: str) -> Cues:
    senses: dict[str, dict[Voice, str]] = {}
    for voice in Voice:
        for cue, event_type in classes("events", voice, [lang]).items():
            senses.setdefault(cue, {})[voice] = event_type
    kinds = {key: Kind[name.upper()] for key, name in classes("events", "kinds", [lang]).items()}
    lists = {
        name: frozenset(words("events", "lists", name, langs=[lang]))
        for name in read_lists(lang, "events")["lists"]
    }
    shortest = (" ".join(cue.split()[:2]).replace("re ", "") for cue in senses)
    kinds |= dict.fromkeys(senses, Kind.EVENT)
    # `has been` and `sworn in as` would hide a passive or a cue.
    verbs = {key for key, kind in kinds.items() if kind in (Kind.EVENT, Kind.PASSIVE)}
    hiding = re.compile(rf"\b{any_of(verbs)}\b")
    of_posts = load_lexicon(lang)
    kept = {
        " ".join(phrase): kind
        for phrase, kind in of_posts.kinds.items()
        if kind not in (Kind.IS, Kind.WAS) or not hiding.search(" ".join(phrase))
    }
    return Cues(
        lexicon=of_posts.with_kinds(kept | kinds),
        senses=senses,
        lists=lists,
        any_cue=re.compile(rf"\b{any_of(shortest)}\b"),
    )


@cache
def list_pattern(lang: str, name: str) -> re.Pattern[str]:
    """Finds any entry of a list in lower-case text."""
    return re.compile(rf"\b{any_of(load_cues(lang).lists.get(name, ()))}\b")
