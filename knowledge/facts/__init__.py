"""What one article states: posts, quotations and events."""

from .events import Event, find_events
from .fact import Fact, with_mentions
from .posts import Post, find_posts, with_changes
from .quotes import Quote, find_quotes

__all__ = [
    "Event",
    "Fact",
    "Post",
    "Quote",
    "find_events",
    "find_posts",
    "find_quotes",
    "with_changes",
    "with_mentions",
]
