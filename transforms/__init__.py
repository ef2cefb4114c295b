"""Beam transforms. The names exported here are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..text.records import Document, Mention

if TYPE_CHECKING:
    from .extract import ExtractEntities
    from .extraction import Extraction
    from .sink import WriteArticles

__all__ = ["Document", "ExtractEntities", "Extraction", "Mention", "WriteArticles"]

_HOMES = {"ExtractEntities": ".extract", "Extraction": ".extraction", "WriteArticles": ".sink"}


def __getattr__(name: str) -> Any:
    """Beam takes seconds to import, and `nerbeam tag` uses this package without it."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(_HOMES[name], __name__), name)
