"""A watcher: a run whenever a file settles, a feed has news, or the corrections change."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from ...store.manifest import Manifest
from ...store.snapshot import open_for_reading
from ...store.storage import Storage
from ...text.errors import UsageError
from ..planning.feeds import Poll, poll_feeds
from ..planning.inputs import Input
from ..planning.watch import FileWatch
from .settings import RunSettings

_log = logging.getLogger(__name__)

Night = Callable[[Sequence[Input], Sequence[Poll], bool], Manifest]
"""Makes a run of these inputs, the first or a later one, and gives the folder's state after it."""


def last_manifest(storage: Storage, root: str) -> Manifest:
    with suppress(UsageError), closing(open_for_reading(storage, root)) as snapshot:
        return snapshot.manifest
    return Manifest()


def watch(
    settings: RunSettings, storage: Storage, files: FileWatch, feeds: Sequence[str], night: Night
) -> None:
    """Until it is interrupted. Between runs it leaves the folder to other writers."""
    manifest = last_manifest(storage, settings.output)
    states = {} if settings.reprocess else dict(manifest.feeds)
    polled_at, edited, is_first = -math.inf, None, True
    faults: dict[str, str | None] = {}
    while True:
        inputs, has_news = files.look()
        polls = []
        if feeds and time.monotonic() - polled_at >= settings.poll_seconds:
            polled_at, polls = time.monotonic(), poll_feeds(feeds, states)
        for each in polls:
            if each.fault and not faults.get(each.source):
                _log.warning("warning: the feed %s is down: %s", each.source, each.fault)
            faults[each.source] = each.fault
            if each.content is None:
                states[each.source] = list(each.state)
        path = settings.corrections or last_manifest(storage, settings.output).corrections
        stamp = (file := path and storage.info(path)) and (
            file.path,
            file.size,
            file.modified,
            file.stamp,
        )
        is_edited, edited = stamp != edited, stamp
        if has_news or any(each.content for each in polls) or (is_edited and manifest.number):
            try:
                manifest = night(inputs, polls, is_first)
                states |= {
                    e.source: manifest.feeds[e.source] for e in polls if e.source in manifest.feeds
                }
                is_first = False
            except UsageError as error:
                if is_first:
                    raise
                # An editor's slip must not end the service. What has arrived waits for the remedy.
                _log.error("error: %s", error)
        time.sleep(min(files.pause, max(settings.poll_seconds, 0.01)) if feeds else files.pause)
