"""Who held which office when, from all that the archive says. The order of nights plays no part."""

from .report import OfficeKey, Report
from .seating import seat_reports
from .terms import Tenure, tenures_of

__all__ = ["OfficeKey", "Report", "Tenure", "seat_reports", "tenures_of"]
