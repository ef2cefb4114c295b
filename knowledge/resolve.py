"""The resolve pass for one document: roles, links, posts and quotations, with no model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .base import Bases, Item, open_bases
from .corrections import Correction, Corrections, read_corrections
from .facts import Post, Quote, find_posts, find_quotes, with_mentions
from .facts.fact import AnyFact
from .identities.meanings import Meaning, Names
from .roles import find_asides, roles_of
from .stories import signature
from .tagged import TaggedDocument


@dataclass(frozen=True)
class Knowledge:
    """All that resolving depends on, besides the document and the rules."""

    bases: Bases
    corrections: Corrections

    @classmethod
    def open(cls, bases: Sequence[Path] = (), corrections: Path | None = None) -> "Knowledge":
        return cls(open_bases(bases), read_corrections(corrections))


@dataclass(frozen=True, slots=True, kw_only=True)
class Resolution:
    meanings: Sequence[Meaning | None]
    """One for each mention; None for the values that patterns found."""
    posts: Sequence[Post[int]]
    quotes: Sequence[Quote[int]]
    signature: bytes
    """Nearly the same for near-copies."""
    related: Sequence[Item]
    """What the linked items are part of, or were merged into, however remotely."""
    corrections: Sequence[Correction]
    """Those that held for some name."""
    correctable: Sequence[int]
    """The hashes of the names that a correction would have to name."""


def resolve_document(tagged: TaggedDocument, knowledge: Knowledge) -> Resolution:
    asides = find_asides(tagged)
    names = Names(tagged, roles_of(tagged.mentions, asides), knowledge.bases, knowledge.corrections)
    posts = [*_without_dropped(find_posts(names.relabelled), names)]
    quotes = [*_without_dropped(find_quotes(names.relabelled, posts), names)]
    meanings = names.meanings(posts)
    return Resolution(
        meanings=meanings,
        posts=posts,
        quotes=quotes,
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
