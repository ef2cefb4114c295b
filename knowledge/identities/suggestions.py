"""Rows that an editor may want to copy into the corrections file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from ...text.normalize import name_key, strip_diacritics
from ..base import Bases
from ..corrections import COLUMNS, Correction, Corrections
from ..names import loose_key, spelling_of
from .sense import is_passing_name, named_sense

OF_EACH_KIND = 40
_LEAST_STORIES = 2
# A label this many times rarer than another, for the same name, is probably the model's mistake.
_RARER_LABEL = 4
_INITIAL = re.compile(r"\b\w\b")
_OPTIONAL_WORDS = re.compile(
    r"^(?:cau lac bo|doi tuyen|doi|bao|hang|ngan hang|fc) | (?:fc|viet nam)$"
)


class Identity(NamedTuple):
    identity_id: str
    label: str
    name: str
    aliases: Sequence[str]
    kb_id: str | None
    story_count: int


class Suggestion(NamedTuple):
    row: Correction
    stories: int
    why: str
    sentence: str = ""
    other_sentence: str = ""


class Probable(NamedTuple):
    """Two people who were kept apart for want of evidence, and a sentence about each."""

    one: Identity
    other: Identity
    sentence: str
    other_sentence: str


def suggest(
    identities: Sequence[Identity],
    probable: Sequence[Probable],
    bases: Bases,
    corrections: Corrections,
) -> list[Suggestion]:
    """For identities in order of their stories. A name that has a correction gets no other."""
    recurring = [each for each in identities if each.story_count >= _LEAST_STORIES]
    lasting = [
        each for each in identities if not is_passing_name(named_sense(each.label, each.name))
    ]
    decided = {spelling_of(row.label, row.name).key for row in corrections.rows}

    linked = _linked_spellings(identities)

    def undecided(found: Iterable[Suggestion]) -> Iterator[Suggestion]:
        for suggestion in found:
            row = suggestion.row
            key = spelling_of(row.label, row.name).key
            # A row for the unlinked `Thái Lan` would also take those that mean the football team.
            is_safe = all(row.to in (each.name, each.kb_id) for each in linked[name_key(row.name)])
            if key not in decided and (is_safe or row.action == "relabel"):
                decided.add(key)
                yield suggestion

    kinds = (
        _drops(recurring),
        _merges(lasting),
        _labels(lasting),
        _splits(lasting),
        _links(lasting, bases),
    )
    namesakes = [
        Suggestion(
            Correction("merge", one.identity_id, one.label, other.identity_id),
            one.story_count,
            f"{one.name} may be the {other.name} who was kept apart",
            *sentences,
        )
        for one, other, *sentences in probable
    ]
    return namesakes + [each for kind in kinds for each in islice(undecided(kind), OF_EACH_KIND)]


def _linked_spellings(identities: Iterable[Identity]) -> dict[str, list[Identity]]:
    linked = defaultdict(list)
    for identity in identities:
        for name in (identity.name, *identity.aliases) if identity.kb_id else ():
            linked[name_key(name)].append(identity)
    return linked


def as_rows(suggestions: Iterable[Suggestion]) -> list[Sequence[Any]]:
    """With a header, by which they are a corrections file."""
    return [[*COLUMNS, *Suggestion._fields[1:]], *([*each.row, *each[1:]] for each in suggestions)]


def _drops(identities: Sequence[Identity]) -> Iterator[Suggestion]:
    """A name has a capital or a number, and more than one letter."""
    for own in identities:
        is_plain = own.name.islower() and not any(map(str.isdigit, own.name))
        is_junk = is_plain or sum(map(str.isalnum, own.name)) < 2
        if is_junk and not own.kb_id and own.label in ("PER", "LOC", "ORG"):
            row = Correction("drop", own.name, own.label)
            yield Suggestion(row, own.story_count, "it does not look like a name")


def _merges(identities: Sequence[Identity]) -> Iterator[Suggestion]:
    """Names that look alike, and were never compared."""
    alike: dict[tuple[str, str], list[Identity]] = defaultdict(list)
    for identity in identities:
        for key in _loose_keys(identity):
            alike[identity.label, key].append(identity)
    rank = {id(each): (not each.kb_id, at) for at, each in enumerate(identities)}
    for own in identities:
        others = alike[own.label, _loose_keys(own)[0]]
        better = [each for each in others if rank[id(each)] < rank[id(own)]]
        if own.kb_id or len(better) != 1 or better[0].story_count < _LEAST_STORIES:
            continue
        blocks = {spelling_of(own.label, each.name).block for each in (own, better[0])}
        if own.label != "PER" or len(blocks) > 1:
            to = better[0].identity_id if own.label == "PER" else better[0].name
            row = Correction("merge", own.name, own.label, to)
            yield Suggestion(row, own.story_count, f"it looks like {better[0].name}")


def _loose_keys(identity: Identity) -> list[str]:
    """The name without what is often left out; then the parts by which a person may be called."""
    spelling = spelling_of(identity.label, identity.name)
    if identity.label != "PER":
        return [loose_key(_OPTIONAL_WORDS.sub("", strip_diacritics(spelling.key)))]
    words = spelling.key.split() or [""]
    if spelling.is_vietnamese:
        parts = [words[-2:]]
    else:
        words = strip_diacritics(spelling.key).split() or [""]
        parts = [words[:1], words[-1:], [words[0], *words[1:][-1:]]]
    return [*dict.fromkeys(map("".join, [words, *parts]))]


def _labels(identities: Sequence[Identity]) -> Iterator[Suggestion]:
    commonest: dict[str, Identity] = {}
    for own in identities:
        other = commonest.setdefault(own.name, own)
        is_rare = _LEAST_STORIES <= own.story_count <= other.story_count / _RARER_LABEL
        if is_rare and not own.kb_id and own.label != other.label:
            row = Correction("relabel", own.name, own.label, other.label)
            yield Suggestion(row, own.story_count, f"it is mostly {other.label}")


def _splits(identities: Sequence[Identity]) -> Iterator[Suggestion]:
    """Merges that were made by a short form, with no base to vouch for them."""
    for own in identities:
        key = spelling_of(own.label, own.name).key
        is_doubtful = not own.kb_id and own.label != "LOC" and own.story_count >= _LEAST_STORIES
        for alias in own.aliases if is_doubtful else ():
            other = spelling_of(own.label, alias).key
            # With an initial, a surname is seldom another person's.
            if other != key and not (own.label == "PER" and _INITIAL.search(f"{key} {other}")):
                row = Correction("split", alias, own.label)
                yield Suggestion(row, own.story_count, f"it was merged into {own.name}")


def _links(identities: Sequence[Identity], bases: Bases) -> Iterator[Suggestion]:
    for own in identities:
        if own.kb_id or own.label == "MISC" or own.story_count < _LEAST_STORIES:
            continue
        if candidates := bases.named(own.name, own.label):
            kb_id, why = candidates[0].kb_id, f"not linked; it may be {candidates[0].name}"
        else:
            words = re.findall(r"\w+", strip_diacritics(own.name).lower())
            kb_id, why = (
                "-".join([own.label.lower(), *words]),
                "in no base; put your own id in `to`",
            )
        yield Suggestion(Correction("link", own.name, own.label, kb_id), own.story_count, why)
