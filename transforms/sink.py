"""`WriteArticles`: a stream's articles, as files that `nerbeam run` takes."""

import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import apache_beam as beam

from ..formats.articles.values import to_json
from ..store.rows import vars_of
from ..store.storage import Storage, absolute
from ..text.records import Document

_FILE_BYTES = 8 << 20


class WriteArticles(beam.PTransform):
    """Writes articles to `folder` as JSON Lines, for `nerbeam run FOLDER --watch` to take.

    An element is a dict, a `Document`, a message as JSON in bytes or text, a Kafka pair of key and
    message, or a Pub/Sub message. Each bundle's file appears whole before the bundle is
    acknowledged. A message that is delivered twice counts once in the tables.
    """

    def __init__(self, folder: str) -> None:
        super().__init__()
        self._folder = absolute(str(folder))

    def expand(self, articles: beam.PCollection) -> beam.PCollection:
        # Some runners give their workers no options, and a bucket may need them.
        options = articles.pipeline.options.get_all_options(drop_default=True)
        flags = (f"--{name}={value}" for name, value in options.items() if name.startswith("s3_"))
        return articles | beam.ParDo(_WriteBundles(Storage(tuple(flags)), self._folder))


class _WriteBundles(beam.DoFn):
    def __init__(self, storage: Storage, folder: str) -> None:
        self._storage, self._folder = storage, folder

    def start_bundle(self) -> None:
        self._lines = bytearray()

    def process(self, element: Any) -> None:
        self._lines += as_line(element)
        if len(self._lines) >= _FILE_BYTES:
            self.finish_bundle()

    def finish_bundle(self) -> None:
        if self._lines:
            name = hashlib.sha256(self._lines).hexdigest()[:32]
            path = f"{self._folder}/{datetime.now(UTC):%Y-%m-%d/%H%M%S%f}-{name}.jsonl"
            self._storage.write(path, bytes(self._lines))
        self.start_bundle()


def as_line(element: Any) -> bytes:
    """A message that is no JSON is written as it is, and becomes a reject."""
    if isinstance(element, tuple) and len(element) == 2:
        element = element[1]
    if isinstance(element, Document):
        stated = {name: value for name, value in vars_of(element).items() if value}
        rest = json.loads(stated.pop("metadata", "{}"))
        element = rest | {k: v for k, v in stated.items() if k not in ("source", "position")}
    if isinstance(element, str) and not element.lstrip().startswith("{"):
        element = {"text": element}
    element = to_json(dict(element)) if isinstance(element, Mapping) else element
    message = getattr(element, "data", element)
    if message is None:  # Kafka's mark of a deleted key
        return b""
    if isinstance(message, str):
        message = message.encode("utf-8", "backslashreplace")
    if not isinstance(message, bytes):
        raise TypeError(f"an article cannot be a {type(element).__name__}")
    # Within JSON's strings, line breaks are escaped.
    return message.replace(b"\r", b" ").replace(b"\n", b" ") + b"\n"
