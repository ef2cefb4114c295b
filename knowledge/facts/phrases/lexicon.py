"""A language's phrases, ready to be matched."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from ...languages import classes, entries, read_lists, words
from ...names import SEXES
from .kinds import Kind


@dataclass(frozen=True, slots=True)
class Lexicon:
    kinds: Mapping[tuple[str, ...], Kind]
    """By the lower-case tokens of a phrase."""
    longest: Mapping[str, int]
    """The most tokens of any phrase that starts with this one."""
    endings: Sequence[tuple[tuple[str, ...], Kind]]
    """What an unlisted word is, by how it ends."""
    sexes: Mapping[str, str]
    """Of honorifics, pronouns and given names."""
    job_endings: tuple[str, ...]
    anonymous: frozenset[str]
    """Titles whose holders often speak without being named."""
    deputies: frozenset[str]
    """Words that make a title another's: the vice president is not `the president`."""
    passives: frozenset[str]
    denials: frozenset[str]
    relays: frozenset[str]
    """Verbs whose subject hears, reads or repeats the words of another."""
    speakers: frozenset[str]
    """With one of these, `Name:` opens a statement."""
    first_person: frozenset[str]
    topics: frozenset[str]
    """With one of these next, `Name:` only gives a headline's topic."""
    seats: frozenset[str]
    """Titles that belong to a place, and never to the party that is named before them."""
    institutions: frozenset[str]
    """Buildings that stand for an organisation."""
    reporters: frozenset[str]
    """A `White House correspondent` works for somebody else."""
    person_endings: tuple[str, ...]
    """If there are any, an unlisted word describes a person only if it ends so."""
    inner_posts: tuple[str, ...]
    """Posts that an organisation fills for itself."""

    def with_kinds(self, phrases: Mapping[str, Kind]) -> "Lexicon":
        kinds = {tuple(entry.split()): kind for entry, kind in phrases.items()}
        return replace(self, kinds=kinds, longest=_longest(kinds))

    def match(self, tokens: Sequence[str], start: int, limit: int) -> tuple[Kind | None, int]:
        """The kind and the end of the longest listed phrase in `tokens[start:limit]`."""
        if longest := self.longest.get(tokens[start]):
            for end in range(min(start + longest, limit), start, -1):
                if kind := self.kinds.get(tuple(tokens[start:end])):
                    return kind, end
        return None, start + 1


def _longest(kinds: Mapping[tuple[str, ...], Kind]) -> dict[str, int]:
    return {phrase[0]: len(phrase) for phrase in sorted(kinds, key=len)}


@cache
def load_lexicon(lang: str) -> Lexicon:
    lists = read_lists(lang, "phrases")
    named = dict.fromkeys(words("names", "address", langs=[lang]), "honorific")
    named |= classes("phrases", "kinds", [lang])
    kinds = {tuple(entry.split()): Kind[name.upper()] for entry, name in named.items()}

    def listed(name: str) -> tuple[str, ...]:
        return tuple(entries(lists["lists"].get(name, "")))

    return Lexicon(
        kinds=kinds,
        longest=_longest(kinds),
        endings=[
            (tuple(entries(each)), Kind[name.upper()]) for name, each in lists["endings"].items()
        ],
        sexes=SEXES | classes("phrases", "sexes", [lang]),
        job_endings=listed("job_endings"),
        anonymous=frozenset(listed("anonymous")),
        deputies=frozenset(listed("deputies")),
        passives=frozenset(listed("passives")),
        denials=frozenset(listed("denials")),
        relays=frozenset(listed("relays")),
        speakers=frozenset(listed("speakers")),
        first_person=frozenset(listed("first_person")),
        topics=frozenset(listed("topics")),
        seats=frozenset(listed("seats")),
        institutions=frozenset(listed("institutions")),
        reporters=frozenset(listed("reporters")),
        person_endings=listed("person_endings"),
        inner_posts=listed("inner_posts"),
    )
