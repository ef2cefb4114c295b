"""The questions that other programs can ask, answered in JSON."""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

from flask import Response, abort, request

from ...formats.watchlist import as_listed
from ...pipeline.running.history import check_since
from ...queries.career import happenings, terms
from ...queries.index import Index
from ...queries.paging import Page, Window
from ...queries.profile import profile, usual_posts
from ...queries.screening import screen
from ...queries.search import search
from ...text.errors import UsageError
from . import parameters, records

_USUAL_LIMIT, _MOST_LIMIT = 20, 200
_MOST_NAMES = 1000


def as_response(value: object, status: int = 200) -> Response:
    content = json.dumps(value, ensure_ascii=False, default=records.dated)
    return Response(content.encode(errors="replace"), status, mimetype="application/json")


def api_search(index: Index) -> Response:
    matches = search(index, parameters.text("q") or "", parameters.label())
    page = _window().of(matches.identities)
    posts = usual_posts(index, page.items)
    return _paged(page, lambda each: records.candidate(each, posts))


def api_identity(index: Index, identity_id: str) -> Response:
    return as_response(records.profile(profile(index, parameters.identity(index, identity_id))))


def api_events(index: Index) -> Response:
    return _paged(happenings(index, parameters.event_filter(index), _window()), records.happening)


def api_tenures(index: Index) -> Response:
    return _paged(terms(index, parameters.term_filter(index), _window()), records.term)


def api_screen(index: Index) -> Response:
    stated: Any = request.args.getlist("name")
    if request.method == "POST":
        body = request.get_json(force=True, silent=True)
        stated = body.get("names") if isinstance(body, dict) else body
    if not isinstance(stated, list) or not 0 < len(stated) <= _MOST_NAMES:
        abort(400, f'Give 1 to {_MOST_NAMES:,} names, as ?name= or as {{"names": [...]}}.')
    try:
        rows = (each if isinstance(each, dict) else {"name": each} for each in stated)
        listed = [*dict.fromkeys(map(as_listed, rows))]
        check_since(index.snapshot, since := parameters.text("since"))
    except (ValueError, UsageError) as error:
        abort(400, str(error))
    if None in listed:
        abort(400, "Each entry needs a name.")
    return _paged(_window().of(screen(index, [*filter(None, listed)], since=since)), asdict)


def _window() -> Window:
    limit, offset = (
        parameters.text("limit") or str(_USUAL_LIMIT),
        parameters.text("offset") or "0",
    )
    are_numbers = all(each.isdecimal() and len(each) < 10 for each in (limit, offset))
    if not (are_numbers and 0 < int(limit) <= _MOST_LIMIT):
        abort(400, f"`limit` is from 1 to {_MOST_LIMIT}, and `offset` from 0.")
    return Window(int(limit), int(offset))


def _paged(page: Page[Any], convert: Callable[[Any], object]) -> Response:
    kept = [pair for pair in request.args.items(multi=True) if pair[0] not in ("offset", "token")]
    following = urlencode([*kept, ("offset", sum(page.window))])
    return as_response(
        {
            "total": page.total,
            **page.window._asdict(),
            "next": f"{request.path}?{following}" if page.has_more else None,
            "items": [*map(convert, page)],
        }
    )
