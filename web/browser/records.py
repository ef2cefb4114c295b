"""Answers as JSON values, for `show --json` and the web interface."""

from dataclasses import asdict
from datetime import date
from typing import Any

from ...queries.career import Happening, Term
from ...queries.paging import Page
from ...queries.passages import Passage
from ...queries.profile import Profile
from ...queries.search import Identity

Json = dict[str, Any]


def dated(value: object) -> str:
    """The `default` of `json.dumps`."""
    if not isinstance(value, date):
        raise TypeError(type(value))
    return value.isoformat()


def brief(identity: Identity | None) -> Json | None:
    names = ("identity_id", "label", "name", "kb_id")
    return {name: getattr(identity, name) for name in names} if identity else None


def candidate(identity: Identity, posts: dict[str, str]) -> Json:
    stated = {"story_count": identity.story_count, "post": posts.get(identity.identity_id)}
    return {**(brief(identity) or {}), **stated}


def passage(found: Passage | None) -> Json | None:
    return {"text": found.text, **asdict(found.source)} if found else None


def term(found: Term) -> Json:
    plain = "tenure_id office_id office status started ended first_seen last_seen stories".split()
    return {name: getattr(found, name) for name in plain} | {
        "person": brief(found.person),
        "organisation": brief(found.organisation),
        "evidence": passage(found.evidence),
    }


def happening(found: Happening) -> Json:
    return {name: getattr(found, name) for name in "type day is_dated is_news stories".split()} | {
        "subject": brief(found.subject),
        "object": brief(found.object),
        "evidence": passage(found.evidence),
    }


def profile(found: Profile) -> Json:
    plain = "mention_count story_count first_seen last_seen undated_stories joined_by".split()
    lists: dict[str, Page[Any]] = {
        "tenures": found.terms,
        "posts": found.posts,
        "events": found.events,
        "namesakes": found.namesakes,
        "beside": found.neighbours,
        "quotes": found.quotes,
    }
    return asdict(found.identity) | {
        **{name: getattr(found, name) for name in plain},
        "tenures": [*map(term, found.terms)],
        "events": [*map(happening, found.events)],
        "posts": [
            {
                "person": brief(each.person),
                "title": each.title,
                "organisation": brief(each.organisation),
                "status": each.status,
                "stories": each.stories,
                "evidence": passage(each.evidence),
            }
            for each in found.posts
        ],
        "weeks": [{"week": week, "stories": stories} for week, stories in found.weeks.items()],
        "namesakes": [*map(brief, found.namesakes)],
        "beside": [{**(brief(e.identity) or {}), "stories": e.stories} for e in found.neighbours],
        "quotes": [*map(passage, found.quotes)],
        "sentences": [*map(passage, found.sentences)],
        "totals": {name: each.total for name, each in lists.items()},
    }
