"""The web app: what every page shares, and what keeps the folder's text on this machine."""

import logging
import re
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, render_template, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, SecurityError

from ...text.errors import describe
from . import pages, wording
from .following import Follower

# A page of another site could reach us under its own name, once that resolves to 127.0.0.1.
_OWN_NAMES = ["127.0.0.1", "localhost"]
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_PAGES: dict[str, Callable[..., str | Response]] = {
    "/": pages.news,
    "/search": pages.results,
    "/identity/<identity_id>": pages.identity,
    "/identity/<identity_id>/stories": pages.stories,
    "/article/<doc_key>": pages.article,
    "/doubts": pages.doubts,
    "/runs": pages.runs,
    "/runs/<run_id>": pages.report,
}

_log = logging.getLogger(__name__)


def create_app(folder: Follower) -> Flask:
    app = Flask(__name__)
    app.config["TRUSTED_HOSTS"] = _OWN_NAMES
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    names = wording.label_name, wording.label_plural, wording.language_name
    for each in (*names, wording.count, wording.day, web_address):
        app.add_template_filter(each)
    app.add_template_filter("{:,}".format, "number")
    app.add_template_global(wording.period)
    app.add_template_global(wikidata_address)

    def from_one_commit(page: Callable[..., Any], **values: str) -> Any:
        return folder.read(lambda index: page(index, **values))

    for rule, page in _PAGES.items():
        app.add_url_rule(rule, page.__name__, partial(from_one_commit, page))
    app.after_request(_with_headers)
    app.register_error_handler(Exception, _error_page)
    return app


def web_address(url: str | None) -> str | None:
    """An article's own URL, if it is safe as a link."""
    try:
        parts = urlsplit(url := (url or "").strip())
    except ValueError:
        return None
    return url if url.lower().startswith(("http://", "https://")) and parts.hostname else None


def wikidata_address(kb_id: str) -> str | None:
    return f"https://www.wikidata.org/wiki/{kb_id}" if re.fullmatch("Q[0-9]+", kb_id) else None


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
    if isinstance(error, HTTPException):
        page = render_template("error.html", heading=error.name, message=error.description)
        return Response(page, error.code, error.get_headers())
    _log.error("%s: %s", request.path, describe(error))
    heading = "The folder could not be read"
    return Response(render_template("error.html", heading=heading, message=describe(error)), 500)
