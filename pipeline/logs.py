"""Logs go to standard error: ours from INFO up, and our libraries' errors."""

import logging
import os

DEBUG_VARIABLE = "NERBEAM_DEBUG"


def configure_logging() -> None:
    debugging = bool(os.environ.get(DEBUG_VARIABLE))
    # Beam logs a traceback for each error that it then raises, and we report that in one line.
    logging.basicConfig(level=logging.INFO if debugging else logging.CRITICAL, format="%(message)s")
    logging.getLogger("nerbeam").setLevel(logging.INFO)
    if not debugging:
        os.environ.setdefault("HF_HUB_VERBOSITY", "error")
