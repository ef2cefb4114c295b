"""Scores posts, quotations and events against gold."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..formats.gold.events import EventsGold
from ..formats.gold.posts import GoldPost, PostsGold
from ..formats.gold.quotes import QuotesGold
from ..formats.gold.statements import Range
from ..knowledge.facts import Event, Post, Quote
from ..knowledge.tagged import TaggedDocument
from ..text.normalize import name_key
from ..text.records import Mention
from .counts import Counts

_WORD = re.compile(r"\w+")


class Mistake(NamedTuple):
    doc_id: str
    kind: str
    """`missed`, `spurious` or `wrong_speaker`."""
    start: int
    """Where the person's name or the quotation starts."""
    gold: str | None
    predicted: str | None


class Judgement(NamedTuple):
    counts: Counts
    mistakes: list[Mistake]


def judge_posts(gold: PostsGold, tagged: TaggedDocument, posts: Sequence[Post[int]]) -> Judgement:
    """A post is right if it agrees with a gold one that no other post has taken."""
    text, doc_id, mentions = gold.document.text, gold.document.doc_id, tagged.mentions
    if gold.employers_only:
        posts = [*{(post.person, post.organisation): post for post in posts}.values()]
        posts = [
            post
            for post in posts
            if post.organisation is not None and mentions[post.organisation].label == "ORG"
        ]
    missed, mistakes = list(gold.posts), []
    for post in posts:
        person = mentions[post.person]
        owner = None if post.organisation is None else mentions[post.organisation]
        agreeing = (each for each in missed if _agrees(text, each, post, person, owner))
        if found := next(agreeing, None):
            missed.remove(found)
        else:
            shown = _joined([person.text, post.title, owner.text if owner else None, post.status])
            mistakes.append(Mistake(doc_id, "spurious", person.start_char, None, shown))
    for each in missed:
        parts = [_at(text, part) for part in (each.person, each.title, each.organisation)]
        shown = _joined([*parts, each.status])
        mistakes.append(Mistake(doc_id, "missed", each.person[0], shown, None))
    return Judgement(Counts(len(gold.posts), len(posts), len(gold.posts) - len(missed)), mistakes)


def _agrees(
    text: str, gold: GoldPost, post: Post[int], person: Mention, owner: Mention | None
) -> bool:
    if owner and gold.organisation:
        is_same_owner = _overlaps(_range(owner), gold.organisation)
    else:
        is_same_owner = owner is None and gold.organisation is None
    return (
        is_same_owner
        and _overlaps(_range(person), gold.person)
        and name_key(_at(text, gold.title) or "") in name_key(post.title)
        and gold.status in (None, post.status)
    )


def judge_events(
    gold: EventsGold, tagged: TaggedDocument, events: Sequence[Event[int]], types: Collection[str]
) -> Judgement:
    """By type and subject, for the events of these types."""
    text, doc_id = gold.document.text, gold.document.doc_id
    wanted = [each for each in gold.events if each.type in types]
    found = dict.fromkeys((each.type, each.subject) for each in events if each.type in types)
    missed, mistakes, predicted = list(wanted), [], 0
    for event_type, index in found:
        names = [*_names(tagged.mentions, index)]
        same = [
            each
            for each in wanted
            if each.type == event_type and _is_same_name(text, each.subject, names)
        ]
        # A name may stand twice in a sentence, and the gold has it once.
        if same and all(each not in missed for each in same):
            continue
        predicted += 1
        if same:
            missed.remove(next(each for each in same if each in missed))
        else:
            shown = _joined([event_type, names[0].text])
            mistakes.append(Mistake(doc_id, "spurious", names[0].start_char, None, shown))
    for each in missed:
        shown = _joined([each.type, _at(text, each.subject)])
        mistakes.append(Mistake(doc_id, "missed", each.subject[0], shown, None))
    return Judgement(Counts(len(wanted), predicted, len(wanted) - len(missed)), mistakes)


def judge_speakers(
    gold: QuotesGold, tagged: TaggedDocument, quotes: Sequence[Quote[int]]
) -> Judgement:
    """Score the speakers. An extra quotation is an error only where the gold is complete."""
    text, doc_id = gold.document.text, gold.document.doc_id
    spoken = [
        ((quote.start_char, quote.end_char), quote.speaker)
        for quote in quotes
        if quote.speaker is not None
    ]
    named = [each for each in gold.quotes if each.speaker]
    used, answered, right, mistakes = set(), 0, 0, []
    for each in named:
        found = next((pair for pair in spoken if _overlaps(pair[0], each.quote)), None)
        if found is None:
            mistakes.append(Mistake(doc_id, "missed", each.quote[0], _at(text, each.speaker), None))
            continue
        used.add(found)
        answered += 1
        if each.speaker and _is_same_name(text, each.speaker, _names(tagged.mentions, found[1])):
            right += 1
        else:
            names = _at(text, each.speaker), tagged.mentions[found[1]].text
            mistakes.append(Mistake(doc_id, "wrong_speaker", each.quote[0], *names))
    extra = [pair for pair in spoken if pair not in used] if gold.is_complete else []
    for (start, _), speaker in extra:
        mistakes.append(Mistake(doc_id, "spurious", start, None, tagged.mentions[speaker].text))
    return Judgement(Counts(len(named), answered + len(extra), right), mistakes)


def count_passages(gold: QuotesGold, quotes: Sequence[Quote[int]]) -> Counts:
    """Quotations with exactly the gold's offsets, whoever spoke them."""
    found = [(quote.start_char, quote.end_char) for quote in quotes]
    return Counts.of([each.quote for each in gold.quotes], found)


def _names(mentions: Sequence[Mention], index: int) -> Iterator[Mention]:
    yield mentions[index]
    if (full := mentions[index].refers_to) is not None:
        yield mentions[full]


def _is_same_name(text: str, gold: Range, names: Iterable[Mention]) -> bool:
    """Whether a name overlaps the gold one, or one of the two starts or ends the other."""
    wanted = _WORD.findall(name_key(_at(text, gold) or ""))
    for name in names:
        short, long = sorted([wanted, _WORD.findall(name_key(name.text))], key=len)
        is_part = bool(short) and short in (long[: len(short)], long[-len(short) :])
        if is_part or _overlaps(_range(name), gold):
            return True
    return False


def _range(mention: Mention) -> Range:
    return mention.start_char, mention.end_char


def _overlaps(one: Range, other: Range) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _at(text: str, part: Range | None) -> str | None:
    return text[part[0] : part[1]] if part else None


def _joined(parts: Iterable[str | None]) -> str:
    return " | ".join(part or "" for part in parts)
