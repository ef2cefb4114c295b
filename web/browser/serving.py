"""Runs the web app on the loopback address until it is interrupted."""

import logging
import threading
import time
from contextlib import closing, suppress
from urllib.parse import quote

from waitress.server import create_server

from ...store.storage import Storage
from ...text.errors import UsageError, describe
from .access import Access
from .app import create_app
from .following import Follower

_HOST = "127.0.0.1"
_RENEWAL_SECONDS = 10

_log = logging.getLogger(__name__)


def serve(storage: Storage, root: str, port: int, access: Access, zone: str | None) -> None:
    with closing(Follower(storage, root, zone)) as folder:
        try:
            server = create_server(create_app(folder, access), host=_HOST, port=port)
        except OSError as error:
            raise UsageError(
                f"cannot use port {port}: {error.strerror}; give another --port"
            ) from error
        with closing(server), suppress(KeyboardInterrupt):
            threading.Thread(target=_keep_up, args=[folder], daemon=True).start()
            address = f"http://{_HOST}:{server.effective_port}/"  # type: ignore[union-attr]
            print(f"Browse {address}?token={quote(access.token)} (Ctrl-C stops)", flush=True)
            server.run()


def _keep_up(folder: Follower) -> None:
    """Take in commits as they come, so that an idle server holds no old files or names."""
    reported = None
    with suppress(RuntimeError):  # the follower has been closed
        while True:
            time.sleep(_RENEWAL_SECONDS)
            error = folder.renew().exception()
            fault = describe(error) if isinstance(error, Exception) else None
            if fault and fault != reported:
                _log.warning("warning: cannot read the latest commit: %s", fault)
            reported = fault
