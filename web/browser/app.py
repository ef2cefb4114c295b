"""The web app: what every page shares, and what keeps the folder's text on this machine."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlencode

from flask import Flask, Response, render_template, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, SecurityError

from ...knowledge.base.item import is_wikidata_id
from ...knowledge.corrections import is_identity_id
from ...knowledge.facts.events import ADVERSE_TYPES
from ...text.addresses import web_address
from ...text.errors import describe
from . import api, pages, wording
from .access import Access, check_request
from .edits import edit
from .following import Follower

# A page of another site could reach us under its own name, once that resolves to 127.0.0.1.
_OWN_NAMES = ["127.0.0.1", "localhost"]
_LONGEST_REQUEST = 1 << 20
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With `no-referrer`, a browser would hide the origin of our own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_PAGES: dict[str, Callable[..., str | Response]] = {
    "/": pages.news,
    "/search": pages.results,
    "/identity/<identity_id>": pages.identity,
    "/identity/<identity_id>/stories": pages.stories,
    "/identity/<identity_id>/<any(posts, quotes, beside):kind>": pages.listing,
    "/identity/<identity_id>/same": pages.same,
    "/events": pages.events,
    "/offices": pages.offices,
    "/edits": pages.edits,
    "/article/<doc_key>": pages.article,
    "/doubts": pages.doubts,
    "/runs": pages.runs,
    "/runs/<run_id>": pages.report,
    "/api/search": api.api_search,
    "/api/identities/<identity_id>": api.api_identity,
    "/api/events": api.api_events,
    "/api/tenures": api.api_tenures,
    "/api/screen": api.api_screen,
}

_log = logging.getLogger(__name__)


def create_app(folder: Follower, access: Access) -> Flask:
    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=_OWN_NAMES, MAX_CONTENT_LENGTH=_LONGEST_REQUEST)
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    for each in (*wording.FILTERS, web_address):
        app.add_template_filter(each)
    app.add_template_filter("{:,}".format, "number")
    app.add_template_test(is_identity_id, "identity_id")
    for shared in (wording.period, wikidata_address, page_address):
        app.add_template_global(shared)
    app.jinja_env.globals.update(may_edit=access.may_edit, adverse_types=ADVERSE_TYPES)

    def from_one_commit(page: Callable[..., Any], **values: str) -> Any:
        return folder.read(lambda index: page(index, **values))

    for rule, page in _PAGES.items():
        methods = ["GET", "POST"] if page is api.api_screen else ["GET"]
        app.add_url_rule(rule, page.__name__, partial(from_one_commit, page), methods=methods)
    app.add_url_rule("/office/<office_id>", "office", partial(from_one_commit, pages.offices))
    app.add_url_rule("/edit", "edit", partial(edit, folder, access), methods=["POST"])
    app.before_request(partial(check_request, access))
    app.after_request(_with_headers)
    app.register_error_handler(Exception, _error_page)
    return app


def wikidata_address(kb_id: str) -> str | None:
    return f"https://www.wikidata.org/wiki/{kb_id}" if is_wikidata_id(kb_id) else None


def page_address(page: int) -> str:
    kept = [pair for pair in request.args.items() if pair[0] not in ("page", "saved", "undone")]
    return f"{request.path}?{urlencode([*kept, ('page', page)])}"


def _with_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if request.endpoint != "static":  # a browser's cache would outlast a takedown
        response.headers["Cache-Control"] = "no-store"
    return response


def _error_page(error: Exception) -> Response:
    if isinstance(error, SecurityError):
        refusal = f"This server answers only to {' and '.join(_OWN_NAMES)}.\n"
        return Response(refusal, error.code, mimetype="text/plain")
    if request.path.startswith("/api/"):
        is_known = isinstance(error, HTTPException)
        message = getattr(error, "description", None) if is_known else describe(error)
        return api.as_response({"error": message}, getattr(error, "code", 500) if is_known else 500)
    if isinstance(error, HTTPException):
        page = render_template("error.html", heading=error.name, message=error.description)
        return Response(page, error.code, error.get_headers())
    _log.error("%s: %s", request.path, describe(error))
    heading = "The folder could not be read"
    return Response(render_template("error.html", heading=heading, message=describe(error)), 500)
