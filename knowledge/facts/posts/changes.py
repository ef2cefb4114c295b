"""What a sentence's events say of its posts, and its posts of its events."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..events import Event
from .post import Post


def with_changes(
    posts: Sequence[Post[int]], events: Sequence[Event[int]]
) -> tuple[list[Post[int]], list[Event[int]]]:
    """A post is marked as taken up or left, and its organisation becomes the event's object."""
    posts, events = list(posts), list(events)
    held = defaultdict(list)
    for at, post in enumerate(posts):
        held[post.person].append(at)
    # Appointments go first: who leaves one post for another has not left the new one.
    for number in sorted(range(len(events)), key=lambda each: events[each].type != "appointed"):
        event = events[number]
        if event.type not in ("appointed", "left", "died"):
            continue
        free = [at for at in held[event.subject] if not posts[at].change or event.type == "died"]
        after = [at for at in free if (posts[at].start_char or 0) >= event.start_char]
        changed = after[:1] if event.type == "appointed" else after[:1] or free
        for at in free if event.type == "died" else changed:
            if event.type == "appointed":
                posts[at] = replace(posts[at], change="appointed")
            elif at in after or posts[at].status == "current":
                posts[at] = replace(posts[at], status="former", change="left")
        if changed and event.type != "died" and posts[changed[0]].organisation is not None:
            events[number] = replace(event, object=posts[changed[0]].organisation)
    return posts, events
