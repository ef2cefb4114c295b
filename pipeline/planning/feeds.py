"""Inputs that are the address of a feed, or an OPML list of them."""

import hashlib
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from typing import NamedTuple
from urllib.parse import urlsplit

from defusedxml import DefusedXmlException, ElementTree

from ...store.storage import Storage, absolute
from ...text.errors import UsageError

MOST_BYTES = 20 << 20
MOST_SECONDS = 30.0
_MOST_REDIRECTS = 5
_LONGEST_PAUSE = 24 * 3600
_AT_ONCE = 8
_ROOTS = (b"<rss", b"<feed", b"<rdf:RDF", b":feed")


class FeedState(NamedTuple):
    """What the folder remembers of a feed."""

    etag: str | None = None
    modified: str | None = None
    not_before: float = 0.0
    """The time until which the server asked to be left alone."""


class Poll(NamedTuple):
    source: str
    state: FeedState
    content: bytes | None = None
    """None if the feed has not changed, or is down."""
    fault: str | None = None


class _Down(Exception):
    pass


def is_feed(name: str) -> bool:
    return name.lower().startswith(("http://", "https://", "feed://")) or _is_list(name)


def source_of(address: str) -> str:
    """The address without what may be a credential: a user, a password or a query."""
    parts = urlsplit(address)
    query = hashlib.sha256(parts.query.encode()).hexdigest()[:8] if parts.query else ""
    host = parts.netloc.rpartition("@")[2]
    return f"{parts.scheme}://{host}{parts.path}{'#' * bool(query)}{query}"


def feed_addresses(names: Sequence[str], storage: Storage) -> list[str]:
    """Each address, and those in each list."""
    found = (
        each for name in names for each in (_listed(name, storage) if _is_list(name) else [name])
    )
    addresses = [each.replace("feed://", "http://", 1) for each in found]
    for address in addresses:
        try:
            is_valid = urlsplit(address).hostname and urlsplit(address).port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise UsageError("a feed's address has no valid host and port")
    return list({source_of(each): each for each in addresses}.values())


def poll_feeds(addresses: Sequence[str], states: Mapping[str, Sequence[object]]) -> list[Poll]:
    def poll(address: str) -> Poll:
        return _poll(address, FeedState._make(states.get(source_of(address), FeedState())))

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return list(pool.map(poll, addresses))


def _is_list(name: str) -> bool:
    return name.partition("?")[0].lower().endswith(".opml")


def _listed(name: str, storage: Storage) -> Iterator[str]:
    is_address = name.lower().startswith(("http://", "https://"))
    shown = source_of(name) if is_address else name
    try:
        content = _fetch(name, FeedState())[1] if is_address else storage.read(absolute(name))
        outlines = list(ElementTree.fromstring((content or b"").lstrip()).iter("outline"))
    except (OSError, _Down, ElementTree.ParseError, DefusedXmlException) as error:
        raise UsageError(f"{shown}: the list of feeds cannot be read: {error}") from None
    stated = (value for each in outlines for key, value in each.items() if key.lower() == "xmlurl")
    if not (addresses := [each.strip() for each in stated if each.strip()]):
        raise UsageError(f"{shown} lists no feed: no outline has an xmlUrl")
    if not all(is_feed(each) and "://" in each for each in addresses):
        raise UsageError(f"{shown}: an xmlUrl is no http(s) address")
    yield from addresses


def _poll(address: str, state: FeedState) -> Poll:
    source = source_of(address)
    if (pause := state.not_before - time.time()) > 0:
        return Poll(source, state, fault=f"it asked to be left alone for {pause:.0f} s more")
    try:
        new, content = _fetch(address, state)
    except _Down as error:
        pause = error.args[1] if len(error.args) > 1 else 0
        return Poll(source, state._replace(not_before=pause), fault=error.args[0])
    opening = (content or b"")[:4000].replace(b"\0", b"")
    if content is not None and not any(root in opening for root in _ROOTS):
        return Poll(source, state, fault="its answer is not RSS or Atom")
    return Poll(source, new, content)


def _fetch(address: str, state: FeedState) -> tuple[FeedState, bytes | None]:
    """No message quotes a library's error, which would hold the whole address."""
    import requests
    from urllib3.exceptions import HTTPError, InvalidHeader
    from urllib3.util import Retry

    headers = {"If-None-Match": state.etag, "If-Modified-Since": state.modified}
    headers["User-Agent"] = f"nerbeam/{version('nerbeam')}"
    deadline = time.monotonic() + MOST_SECONDS
    try:
        with requests.Session() as session:
            session.max_redirects = _MOST_REDIRECTS
            with session.get(address, headers=headers, stream=True, timeout=MOST_SECONDS) as answer:
                if answer.status_code == requests.codes.not_modified:
                    return state._replace(not_before=0.0), None
                if answer.status_code != requests.codes.ok:
                    pause = 0.0
                    with suppress(InvalidHeader):
                        pause = Retry().parse_retry_after(answer.headers.get("Retry-After", "0"))
                    until = pause and time.time() + min(pause, _LONGEST_PAUSE)
                    raise _Down(f"it answered with the status {answer.status_code}", until)
                content = bytearray()
                # `read1` returns what has arrived, so a server that drips cannot outlast the limit.
                while block := answer.raw.read1(1 << 16, decode_content=True):
                    content += block
                    if len(content) > MOST_BYTES:
                        raise _Down(f"it is larger than {MOST_BYTES >> 20} MB")
                    if time.monotonic() > deadline:
                        raise _Down(f"it took longer than {MOST_SECONDS:.0f} s")
                validators = map(answer.headers.get, ("ETag", "Last-Modified"))
                return FeedState(*validators), bytes(content)  # type: ignore[arg-type]
    except (requests.RequestException, HTTPError) as error:
        raise _Down(f"the request failed with {type(error).__name__}") from None
