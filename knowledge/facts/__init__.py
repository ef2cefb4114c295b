"""What one article states: posts and quotations."""

from .fact import Fact, with_mentions
from .posts import Post, find_posts
from .quotes import Quote, find_quotes

__all__ = ["Fact", "Post", "Quote", "find_posts", "find_quotes", "with_mentions"]
