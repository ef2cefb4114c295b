"""An editor's corrections to what names mean."""

from .rules import Correction, Corrections, Pins, Verdict, is_identity_id, name_hash
from .table import COLUMNS, read_corrections

__all__ = [
    "COLUMNS",
    "Correction",
    "Corrections",
    "Pins",
    "Verdict",
    "is_identity_id",
    "name_hash",
    "read_corrections",
]
