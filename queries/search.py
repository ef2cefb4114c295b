"""Finds identities by id, or by a name that may be typed without its diacritics."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cache
from itertools import islice

from ..knowledge.languages import words
from ..knowledge.listed import plain_words
from ..knowledge.names import spelling_of
from ..text.normalize import name_key, strip_diacritics, visible
from .index import Index
from .literals import numbers

MOST_MATCHES = 50
_MOST_LETTERS = 200
_MOST_TRIES = 4
_AMPERSAND_WORDS = ("and", "va")
# Chinese has no spaces, so it may match in the middle of a name.
_FIRST_UNSPACED = "\u2e80"
# An identity is plainly the one meant if it has this many times the stories of the next.
_PLAIN_LEAD = 10


@dataclass(frozen=True, slots=True)
class Identity:
    identity_id: str
    label: str
    name: str
    name_vi: str | None
    name_en: str | None
    aliases: list[str]
    kb_id: str | None
    part_of: str | None
    successor_id: str | None
    mention_count: int
    story_count: int

    @property
    def names(self) -> list[str]:
        """Each once, the chosen name first."""
        every = [self.name, self.name_vi, self.name_en, *self.aliases]
        return [*dict.fromkeys(filter(None, every))]

    @property
    def translation(self) -> str | None:
        """Its name in the other language, if that differs by more than diacritics."""
        names = filter(None, [self.name_vi, self.name_en])
        return next((each for each in names if _letters(each) != _letters(self.name)), None)


def _letters(name: str) -> str:
    return strip_diacritics(name_key(name)).replace(" ", "")


@dataclass(frozen=True, slots=True)
class Matches:
    identities: list[Identity]
    """The best matches first, and among equals those with most stories."""
    meant: Identity | None
    """The first, unless another matches about as well."""
    is_cut: bool = False
    whole_count: int = 0
    """How many of them have the typed words as a whole name."""

    @property
    def best(self) -> list[Identity]:
        """All that have the whole name, or else all."""
        return self.identities[: self.whole_count or None]


_COLUMNS = ", ".join(each.name for each in fields(Identity))


def identity_by_id(index: Index, identity_id: str) -> Identity | None:
    """An id that was merged leads to the identity that it went into."""
    own = index.hashes([identity_id])[identity_id]
    return identities_by_hash(index, [own]).get(own)


def identities_by_hash(index: Index, hashes: Collection[int]) -> dict[int, Identity]:
    if not hashes:
        return {}
    rows = index.run(
        f"SELECT identity, {_COLUMNS} FROM names WHERE identity IN ({numbers(hashes)})"
    )
    return {row[0]: Identity(*row[1:]) for row in rows}


def search(index: Index, typed: str, label: str | None = None) -> Matches:
    """Whole names and ids come first, and then names with words that start as the typed ones do."""
    typed = visible(typed.encode(errors="replace").decode())[:_MOST_LETTERS]
    found = _search(index, typed, label)
    for bare in () if found.whole_count else islice(_without_titles(typed), _MOST_TRIES):
        if (closer := _search(index, bare, label)).whole_count:
            return closer
        found = found if found.identities else closer
    return found


def _without_titles(typed: str) -> Iterator[str]:
    """`tong thong trump` gives `trump`. A title may be typed without its diacritics too."""
    parts, starts = typed.split(), [0]
    plain = [" ".join(plain_words(each)) for each in parts]
    for end in range(1, len(parts)):
        if any(" ".join(plain[start:end]) in _titles() for start in starts):
            starts.append(end)
    return (" ".join(parts[start:]) for start in starts[1:])


@cache
def _titles() -> set[str]:
    listed = [
        *words("phrases", "kinds", "office", "job", "deputy", "former", "honorific"),
        *words("names", "legal_forms", "opening", "following"),
        *(
            each
            for section in ("address", "units", "kinds_of_place")
            for each in words("names", section)
        ),
    ]
    return {" ".join(plain_words(each)) for each in listed}


def _search(index: Index, typed: str, label: str | None) -> Matches:
    is_id = re.fullmatch("[0-9a-f]{32}", typed.lower())
    if is_id and (identity := identity_by_id(index, typed.lower())):
        return Matches([identity], identity, whole_count=1)
    # These are without a title or a legal form, and have abbreviations spelt out.
    keys = [spelling_of(each, typed).key for each in ("PER", "LOC", "ORG")]
    folded = index.run("SELECT fold(unnest(?::TEXT[]))", [[typed, *keys]])
    typed_words, *others = (re.findall(r"[^\W_]+", each) for (each,) in folded)
    if not typed_words:
        return Matches([], None)
    # Whole names are compared by letters: `TP HCM` finds `TP.HCM`, and `Hanoi` finds `Hà Nội`.
    others.append([word for word in typed_words if word not in _AMPERSAND_WORDS])
    wholes = sorted({f"\n{''.join(each)}\n" for each in (typed_words, *others) if each})
    starts = [word if word[0] >= _FIRST_UNSPACED else f" {word}" for word in typed_words]
    # Hundreds of people are only `Hùng` in one story, and would hide the well-known ones.
    is_passing = "label = 'PER' AND story_count < 2" if len(typed_words) == 1 else "false"
    rows = index.run(
        f"""SELECT identity, has_letters AND NOT ({is_passing}) AS is_whole FROM (
            SELECT *, {" OR ".join(["contains(letters, ?)"] * len(wholes))} AS has_letters
            FROM names
        ) WHERE label = coalesce(?, label)
            AND (has_letters OR {" AND ".join(["contains(words, ?)"] * len(starts))})
        ORDER BY is_whole DESC, story_count DESC, identity LIMIT {MOST_MATCHES + 1}""",
        [*wholes, label, *starts],
    )
    is_whole = dict(rows)
    known = identities_by_hash(index, is_whole)
    if not any(whole and _has_marks_of(known[each], typed) for each, whole in is_whole.items()):
        listed = dict.fromkeys(_listed_as(index, typed, label), True)
        is_whole = listed | (dict.fromkeys(is_whole, False) if listed else is_whole) | listed
        known |= identities_by_hash(index, listed)
    return ranked([(known[each], whole) for each, whole in is_whole.items()], typed)


def _listed_as(index: Index, typed: str, label: str | None) -> list[int]:
    """The bundled base knows names that the archive never uses, such as `Saigon`."""
    from ..knowledge.base import open_bases  # slow to import, and most searches do without

    kb_ids = [item.kb_id for item in open_bases().named(typed) or open_bases().spelt_like(typed)]
    query = """SELECT identity FROM names WHERE kb_id IN (SELECT unnest(?::TEXT[]))
        AND label = coalesce(?, label) ORDER BY story_count DESC, identity"""
    return [each for (each,) in index.run(query, [kb_ids, label])] if kb_ids else []


def ranked(rows: Sequence[tuple[Identity, bool]], typed: str) -> Matches:
    """Diacritics that were typed do count: `Hùng` is put before `Hưng`."""
    key = name_key(typed)
    # A team goes by the name of its country or city, which is meant first.
    has_place = any(whole and own.label == "LOC" and own.kb_id for own, whole in rows)
    graded = []
    for identity, is_whole in rows[:MOST_MATCHES]:
        is_team = has_place and identity.label == "ORG" and not _is_called(identity, typed)
        graded.append(((not is_whole, not _has_marks_of(identity, typed), is_team), identity))
    graded.sort(key=lambda each: each[0])
    if not graded:
        return Matches([], None)
    first, *others = identities = [identity for _, identity in graded]
    rivals = [identity for grade, identity in graded[1:] if grade == graded[0][0]]
    if first.label == "PER" and " " not in key:
        rivals = others  # one word of a person's name may be anybody's
    elif _is_called(first, typed):
        rivals = [each for each in rivals if _is_called(each, typed)]
    is_plain = all(first.story_count >= _PLAIN_LEAD * max(r.story_count, 1) for r in rivals)
    return Matches(
        identities,
        first if is_plain else None,
        len(rows) > MOST_MATCHES,
        sum(not grade[0] for grade, _ in graded),
    )


def _has_marks_of(identity: Identity, typed: str) -> bool:
    key = name_key(typed)
    return strip_diacritics(key) == key or any(key in name_key(name) for name in identity.names)


def _is_called(identity: Identity, typed: str) -> bool:
    """By its own name. `Hà Nội` is the city's name, and only an alias of its football club."""
    names = filter(None, [identity.name, identity.name_vi, identity.name_en])
    return _letters(typed) in map(_letters, names)


def identities_named(index: Index, names: Collection[str]) -> dict[str, list[Identity]]:
    """Those that are shown under exactly these names or ids, the one with most stories first."""
    rows = index.run(
        f"""SELECT {_COLUMNS} FROM names
        WHERE name IN (SELECT unnest($1::TEXT[])) OR identity_id IN (SELECT unnest($1::TEXT[]))
        ORDER BY story_count DESC, identity_id""",
        [[*names]],
    )
    found: dict[str, list[Identity]] = {}
    for identity in (Identity(*row) for row in rows):
        for key in (identity.name, identity.identity_id):
            found.setdefault(key, []).append(identity)
    return found
