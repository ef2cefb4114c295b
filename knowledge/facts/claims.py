"""What one article says of who holds an office. Tenures are worked out from these."""

from collections.abc import Iterator, Sequence
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from ..base import Item
from ..base.item import VIETNAM
from ..names import spelling_of
from ..rarity import has_family_name
from ..tagged import TaggedDocument
from .events import Event
from .events.days import local_day
from .offices import Office, office_of
from .posts import Post


class Says(StrEnum):
    HOLDS = "holds"
    HELD = "held"
    APPOINTED = "appointed"
    LEFT = "left"
    DIED = "died"


class Claim(NamedTuple):
    says: Says
    person: int
    day: date | None
    """That of the change, or else that of the article."""
    post: int | None = None
    """Its index among the posts. A departure or a death may name no office."""
    office: Office | None = None
    home: str | None = None
    """The `kb_id` of the person's country, if the office is some country's."""


def claims_of(
    tagged: TaggedDocument,
    posts: Sequence[Post[int]],
    events: Sequence[Event[int]],
    items: Sequence[Item | None],
) -> Iterator[Claim]:
    """`items` are the mentions' links."""
    today = local_day(tagged.document.published, tagged.document.lang)
    days = {
        (Says(each.type), each.subject): each.happened or today
        for each in events
        if each.type in tuple(Says) and (each.happened or each.is_news)
    }
    for number, post in enumerate(posts):
        at = post.organisation
        owner = (None, None) if at is None else (tagged.mentions[at].text, items[at])
        if not (office := office_of(post.title, *owner)):
            continue
        says, day = Says.HOLDS if post.status == "current" else Says.HELD, today
        if post.change and (change := (Says(post.change), post.person)) in days:
            says, day = change[0], days[change]
        home = _home(tagged, post, items) if office.is_national and not office.place else None
        yield Claim(says, post.person, day, number, office, home)
    for (says, person), day in days.items():
        has_post = any(post.person == person and post.change for post in posts)
        if says is Says.DIED or (says is Says.LEFT and not has_post):
            yield Claim(says, person, day)


def _home(tagged: TaggedDocument, post: Post[int], items: Sequence[Item | None]) -> str | None:
    if (item := items[post.person]) and item.country:
        return item.country if item.kind == "politician" else None
    person = tagged.mentions[post.person]
    full = person if person.refers_to is None else tagged.mentions[person.refers_to]
    key, _, is_vietnamese = spelling_of("PER", full.text)
    # Chinese names are written as Vietnamese ones, but never far from their country's name.
    is_abroad = any(
        each and each.kind == "country" and each.kb_id != VIETNAM
        for each, mention in zip(items, tagged.mentions, strict=True)
        if (mention.field, mention.sentence_index) == (post.field, post.sentence_index)
    )
    is_home = is_vietnamese and has_family_name(key) and tagged.document.lang == "vi"
    return VIETNAM if is_home and not is_abroad else None
