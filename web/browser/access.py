"""Lets in only the user who started the server, and none of other sites' pages."""

import hashlib
from secrets import compare_digest
from typing import NamedTuple
from urllib.parse import urlencode

from flask import Response, redirect, request
from werkzeug.wrappers import Response as AnyResponse

_READING = ("GET", "HEAD")


class Access(NamedTuple):
    token: str
    may_edit: bool = True

    @property
    def cookie(self) -> str:
        """Browsers share cookies among the ports of a host, so each server names its own."""
        return f"nerbeam-{hashlib.sha256(self.token.encode()).hexdigest()[:8]}"

    def accepts(self, offered: str | None) -> bool:
        return compare_digest((offered or "").encode(errors="replace"), self.token.encode())


def check_request(access: Access) -> AnyResponse | None:
    """The answer to a request that may not go on to its page."""
    origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
    # Another port of this machine is the same site to a browser, but another origin.
    if origin not in (None, f"{request.scheme}://{request.host}") or site not in (
        *(None, "none", "same-origin"),
    ):
        return _refusal(403, "Requests from other sites are refused. Open the address yourself.")
    if access.accepts(request.headers.get("Authorization", "").partition(" ")[2]):
        return None
    if access.accepts(request.args.get("token")):
        if request.path.startswith("/api/") or request.method not in _READING:
            return None
        rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
        answer = redirect(f"/{request.path.lstrip('/')}{'?' * bool(rest)}{rest}")
        answer.set_cookie(access.cookie, access.token, httponly=True, samesite="Strict")
        return answer
    if not access.accepts(request.cookies.get(access.cookie)):
        return _refusal(401, "Open the address that `nerbeam browse` printed, with its token.")
    if request.method not in _READING and not (origin or site == "same-origin"):
        return _refusal(403, "A change must come from these pages, or have the token in a header.")
    return None


def _refusal(status: int, message: str) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return Response(f"{message}\n", status, headers, mimetype="text/plain")
