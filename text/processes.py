"""What every worker process does first."""

import multiprocessing
import os
import signal
import threading
from typing import cast


def follow_parent() -> None:
    """Leave Ctrl-C and SIGTERM to the parent, and end when it does."""
    for interrupt in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interrupt, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    cast(multiprocessing.Process, multiprocessing.parent_process()).join()
    os._exit(1)
