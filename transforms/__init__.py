"""Beam transforms. The names exported here are nerbeam's public Python interface."""

from typing import TYPE_CHECKING, Any

from ..text.records import Document, Mention

if TYPE_CHECKING:
    from .extract import ExtractEntities, Extraction

__all__ = ["Document", "ExtractEntities", "Extraction", "Mention"]


def __getattr__(name: str) -> Any:
    """Beam takes seconds to import, and `nerbeam tag` uses this package without it."""
    if name not in __all__:
        raise AttributeError(name)
    from . import extract

    return getattr(extract, name)
