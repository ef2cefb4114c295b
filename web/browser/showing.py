"""What `nerbeam show` prints: a profile, or the candidates for a name, as text or as JSON."""

import json
import shutil
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ...queries.career import Happening, Term
from ...queries.index import Index
from ...queries.paging import Page
from ...queries.passages import Passage
from ...queries.profile import Post, Profile, profile, usual_posts
from ...queries.search import Identity, search
from . import records
from .wording import count, day, label_name, period, preposition, term_period

_CANDIDATES = 20
_OTHER_MATCHES = 5
_WEEKS = 8
_BAR = 30
_WIDEST = 110


@dataclass(frozen=True, slots=True)
class Answer:
    profile: Profile | None
    candidates: list[Identity]
    """If there is a profile, the next best matches."""
    posts: dict[str, str]
    is_cut: bool = False


def look_up(index: Index, typed: str, *, every_post: bool) -> Answer:
    matches = search(index, typed)
    if meant := matches.meant:
        return Answer(
            profile(index, meant, every_post=every_post),
            matches.identities[1 : 1 + _OTHER_MATCHES],
            {},
        )
    candidates = matches.identities[:_CANDIDATES]
    people = [each for each in candidates if each.label == "PER"]
    is_cut = len(matches.identities) > _CANDIDATES
    return Answer(None, candidates, usual_posts(index, people), is_cut)


def as_text(answer: Answer) -> str:
    if answer.profile:
        others = _candidates(answer.candidates, {})
        return "\n".join([*_profile(answer.profile), *_section("Other matches", others)])
    lines = ["Several match. Give a fuller name, or an id:"]
    lines += _candidates(answer.candidates, answer.posts)
    return "\n".join([*lines, *["  and more"] * answer.is_cut])


def _candidates(identities: Iterable[Identity], posts: dict[str, str]) -> Iterator[str]:
    for each in identities:
        facts = [label_name(each.label), posts.get(each.identity_id), each.kb_id]
        stories = count(each.story_count, "story")
        yield f"  {each.identity_id}  {each.name} ({'; '.join(filter(None, facts))}), {stories}"


def _profile(found: Profile) -> Iterator[str]:
    own = found.identity
    yield f"{own.name} ({label_name(own.label)})"
    counts = f"{count(found.story_count, 'story')}, {count(found.mention_count, 'mention')}"
    facts = {
        "Vietnamese": own.name_vi,
        "English": own.name_en,
        "Also written": "; ".join(n for n in own.aliases if n not in (own.name_vi, own.name_en)),
        "Part of": found.part_of and found.part_of.name,
        "Now": found.successor and found.successor.name,
        "Ids": ", ".join(filter(None, [own.identity_id, own.kb_id])),
        "In the news": ", ".join(filter(None, [counts, period(found.first_seen, found.last_seen)])),
        "Namesakes": found.namesakes.total and f"{found.namesakes.total:,}, kept apart",
        "Beside": ", ".join(
            f"{each.identity.name} ({each.stories:,})" for each in found.neighbours
        ),
    }
    yield from (_wrapped(f"{name:<14}{fact}", 16) for name, fact in facts.items() if fact)
    yield from _section(_heading("Offices", found.terms), (_term(e, own) for e in found.terms))
    yield from _section(_heading("Events", found.events), (_event(e, own) for e in found.events))
    yield from _section(
        _heading("Posts", found.posts), (_wrapped(_post(each, own)) for each in found.posts)
    )
    weeks = [*found.weeks.items()][-_WEEKS:]
    most = max((stories for _, stories in weeks), default=1)
    yield from _section(
        "Stories by week"
        + (f", the last {_WEEKS} that had any" if len(found.weeks) > _WEEKS else ""),
        (f"  {week}  {'█' * -(-_BAR * stories // most)} {stories:,}" for week, stories in weeks),
    )
    if weeks and found.undated_stories:
        yield f"  and {found.undated_stories:,} without a date"
    yield from _section(
        _heading("Latest quotations", found.quotes),
        (_cited(f"“{q.text}”", q) for q in found.quotes),
    )
    yield from _section("Latest sentences", (_cited(each.text, each) for each in found.sentences))


def _heading(name: str, found: Page[Any]) -> str:
    return f"{name}, {len(found)} of {found.total:,}" if found.has_more else name


def _term(term: Term, own: Identity) -> str:
    notes = [term.status, term_period(term), count(term.stories, "story")]
    names = _joined(", ", [term.person != own and term.person.name, term.office])
    return _wrapped(f"{names} ({_joined('; ', notes)})")


def _event(event: Happening, own: Identity) -> str:
    other = event.object and f"{preposition(event.type)} {event.object.name}".strip()
    words = [day(event.day), event.subject != own and event.subject.name, event.type, other]
    return _cited(f"{_joined(' ', words)}: {event.evidence.text}", event.evidence)


def _post(post: Post, own: Identity) -> str:
    other = post.organisation if post.person == own else None
    words = [post.person != own and post.person.name, post.title, other and other.name]
    stated = day(post.evidence.source.published)
    notes = [post.status == "former" and "former", count(post.stories, "story")]
    notes.append(stated and f"last on {stated}")
    return f"{_joined(', ', words)} ({_joined('; ', notes)})"


def _joined(separator: str, texts: Iterable[object]) -> str:
    return separator.join(map(str, filter(None, texts)))


def _cited(text: str, passage: Passage) -> str:
    source = passage.source
    return _wrapped(f"{text} [{', '.join(filter(None, [source.doc_id, day(source.published)]))}]")


def _section(heading: str, lines: Iterable[str]) -> list[str]:
    listed = [*lines]
    return ["", heading, *listed] if listed else []


def _wrapped(text: str, indent: int = 4) -> str:
    width = max(40, min(_WIDEST, shutil.get_terminal_size((_WIDEST, 0)).columns))
    return textwrap.fill(
        text, width, initial_indent="  ", subsequent_indent=" " * indent, break_long_words=False
    )


def as_json(answer: Answer) -> str:
    whole = {
        "profile": answer.profile and records.profile(answer.profile),
        "candidates": [records.candidate(each, answer.posts) for each in answer.candidates],
    }
    return json.dumps(whole, ensure_ascii=False, indent=2, default=records.dated)
