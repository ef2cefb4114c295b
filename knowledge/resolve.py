"""The resolve pass for one document: roles, links and facts, with no model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .base import Bases, Item, open_bases
from .corrections import Correction, Corrections, Pins, read_corrections
from .facts import (
    Event,
    Post,
    Quote,
    find_events,
    find_posts,
    find_quotes,
    with_changes,
    with_mentions,
)
from .facts.claims import Claim, claims_of
from .facts.fact import AnyFact
from .identities.linked import Names
from .identities.meanings import Meaning, meanings_of
from .references import made_whole, resolve_references
from .roles import find_asides, roles_of
from .stories import signature
from .tagged import TaggedDocument


@dataclass(frozen=True)
class Knowledge:
    """All that resolving depends on, besides the document and the rules."""

    bases: Bases
    corrections: Corrections

    @classmethod
    def open(
        cls, bases: Sequence[Path] = (), corrections: Path | None = None, pins: Pins = ()
    ) -> "Knowledge":
        return cls(open_bases(bases), read_corrections(corrections).with_pins(pins))


@dataclass(frozen=True, slots=True, kw_only=True)
class Resolution:
    meanings: Sequence[Meaning | None]
    """One for each mention; None for the values that patterns found."""
    posts: Sequence[Post[int]]
    quotes: Sequence[Quote[int]]
    events: Sequence[Event[int]]
    claims: Sequence[Claim]
    signature: bytes
    """Nearly the same for near-copies."""
    related: Sequence[Item]
    """What the linked items are part of, or were merged into, however remotely."""
    corrections: Sequence[Correction]
    """Those that held for some name."""
    correctable: Sequence[int]
    """The hashes of the names that a correction would have to name."""


def resolve_document(tagged: TaggedDocument, knowledge: Knowledge) -> Resolution:
    # The references are found again, so that stored articles gain from today's rules.
    mentions = resolve_references(tagged.document, made_whole(tagged.document, tagged.mentions))
    tagged = replace(tagged, mentions=mentions)
    asides = find_asides(tagged)
    names = Names(tagged, roles_of(mentions, asides), knowledge.bases, knowledge.corrections)
    events = [*_without_dropped(find_events(names.tagged), names)]
    events = [each for each in events if not names.denies("drop-event", each.subject, each.type)]
    posts = [*_without_dropped(find_posts(names.tagged, events), names)]
    posts = [each for each in posts if not names.denies("drop-post", each.person, each.title)]
    posts, events = with_changes(posts, events)
    quotes = [
        replace(each, speaker=None)
        if names.denies("drop-speaker", each.speaker, each.text)
        else each
        for each in _without_dropped(find_quotes(names.tagged, posts), names)
    ]
    meanings = meanings_of(names, posts, events)
    items = [link.item if link else None for link in names.links]
    return Resolution(
        meanings=meanings,
        posts=posts,
        quotes=quotes,
        events=events,
        claims=[*claims_of(names.tagged, posts, events, items)],
        signature=signature(tagged.document, asides),
        related=_related((each.item for each in meanings if each and each.item), knowledge.bases),
        corrections=sorted(names.used),
        correctable=names.correctable(),
    )


def _without_dropped(facts: Iterable[AnyFact], names: Names) -> Iterator[AnyFact]:
    for fact in facts:
        kept = with_mentions(fact, lambda index: None if names.is_dropped(index) else index)
        if all(getattr(kept, role) is not None for role in fact.NEEDS):
            yield kept


def _related(items: Iterable[Item], bases: Bases) -> list[Item]:
    waiting = list({item.kb_id: item for item in items}.values())
    seen = {item.kb_id for item in waiting}
    related = []
    for item in waiting:
        for kb_id in (item.part_of, item.successor_id):
            if kb_id and kb_id not in seen:
                seen.add(kb_id)
                related.append(bases.item(kb_id) or Item(kb_id=kb_id, label=item.label, name=""))
                waiting.append(related[-1])
    return related
