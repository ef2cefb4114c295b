"""An editor's corrections to what names mean."""

from .rules import Correction, Corrections, Verdict, name_hash
from .table import COLUMNS, read_corrections

__all__ = ["COLUMNS", "Correction", "Corrections", "Verdict", "name_hash", "read_corrections"]
